import pytest

import audit
from tests.helpers import item, named, result, rows, severities, write

EN = item("What is used to fire pottery?", ["a kiln", "a loom"], id="t1")
RU = item("В чём обжигают керамику?", ["в печи", "на станке"], id="t1")


def pair(lang="ru", source=None, **changes):
    return [{**EN, **(source or {}), "lang": "en"}, {**RU, **changes, "lang": lang}]


@pytest.mark.parametrize("layout", ["files", "column", "suffix"])
def test_three_ways_to_hold_languages(layout, tmp_path):
    second = item("Which device weaves cloth?", id="t2")
    if layout == "files":
        write(tmp_path / "en.jsonl", [EN, second])
        write(tmp_path / "ru.jsonl", [RU])
    elif layout == "column":
        write(tmp_path / "all.jsonl", [*pair(), {**second, "lang": "English"}])
    else:
        write(tmp_path / "all.csv", [{**EN, "question_ru": RU["question"], "choices_ru": RU["choices"]}, second])
    report = audit.run(tmp_path, select="translation")
    assert [(finding.severity, finding.item_ids) for finding in report.findings] == [("error", ("t2",))]
    assert report["translation-mismatch"].examined == 1


def test_pairing_by_row_and_by_pattern(tmp_path):
    write(tmp_path / "a.json", [EN])
    write(tmp_path / "b.json", [{**RU, "id": "x:t1", "answer": 1}])
    assert result("translation-mismatch", tmp_path).status == "not_applicable"
    for text in (
        '[translation]\npair_by = "row"',
        '[[sources]]\npath = "a.json"\n[[sources]]\npath = "b.json"\nid_pattern = "[^:]+$"',
    ):
        write(tmp_path / "benchlint.toml", text)
        assert severities(result("translation-mismatch", tmp_path)) == ["error"]


def test_a_declared_language_that_is_absent(profile):
    assert named(
        result("unpaired-translation", [EN], profile=profile('[translation]\nlanguages = ["en", "ru"]')), "error"
    ) == {"t1"}


@pytest.mark.parametrize("changes", [{"answer": 1}, {"choices": ["а", "б", "в"]}, {"asks": "effect"}])
def test_structure_must_agree(changes, profile):
    shared = profile('[translation]\nshared = ["asks"]')
    assert (
        result("translation-mismatch", pair(source={"asks": "cause"}, asks="cause"), profile=shared).status == "passed"
    )
    assert severities(
        result("translation-mismatch", pair(source={"asks": "cause"}, **{"asks": "cause", **changes}), profile=shared)
    ) == ["error"]


def numbers(source, lang, target):
    return severities(result("translation-mismatch", pair(lang, {"choices": [source, "x"]}, choices=[target, "y"])))


@pytest.mark.parametrize(
    ("source", "lang", "target"),
    [
        ("1,500.5 m", "ru", "1 500,5 м"),
        ("1,500 m", "de", "1.500 m"),
        ("3 days", "ru", "трёх дней"),
        ("twenty-five", "ru", "25"),
        ("2.5 million", "ru", "2 500 000"),
        ("250", "ru", "двести пятьдесят"),
        ("35,000 won", "ko", "3만 5천 원"),
        ("35,000 won", "ko", "3만5000원"),
        ("120 million", "ko", "1억 2천만"),
        ("2 million", "ko", "200만"),
        ("two hundred thousand", "ko", "20만"),
        ("3 cats", "ko", "고양이 세 마리"),
        ("March 1919", "ko", "1919년 3월"),
        ("3 days", "de", "drei Tage"),
    ],
)
def test_the_same_number_written_otherwise(source, lang, target):
    assert numbers(source, lang, target) == []


@pytest.mark.parametrize(
    ("source", "lang", "target"),
    [
        ("1,500 m", "ru", "150 м"),
        ("3 days", "ru", "пять дней"),
        ("2 million", "ru", "2 миллиарда"),
        ("35,000", "ko", "3천 5백"),
        ("3 million", "ko", "3만"),
        ("3 days", "de", "4 Tage"),
        ("2.5", "ru", "25"),
        ("-5 degrees", "ru", "5 градусов"),
    ],
)
def test_another_keyed_number_is_an_error(source, lang, target):
    assert numbers(source, lang, target) == ["error"]


def test_numbers_are_compared_option_by_option():
    assert severities(
        result("translation-mismatch", pair(source={"choices": ["1", "2", "3"]}, choices=["1", "3", "2"]))
    ) == ["warning"]


@pytest.mark.parametrize(
    ("changes", "expected"),
    [({}, []), (EN, ["error"]), ({"choices": ["в печи", "a loom"]}, ["warning"])],
)
def test_untranslated_text(changes, expected):
    assert severities(result("untranslated-text", pair(**changes))) == expected


def test_formulas_and_names_need_no_translation():
    same = {"choices": ["NaCl", "20 km/h", "sin(x)", "Python"]}
    assert result("untranslated-text", pair(source=same, **same)).status == "passed"


@pytest.mark.parametrize(
    ("source", "lang", "target"),
    [
        ("the 19th century", "ru", "XIX век"),
        ("Henry VIII", "ko", "헨리 8세"),
        ("the 1990s", "ru", "90-е годы"),
        ("CO2", "ru", "углекислый газ"),
        ("24 hours", "ru", "сутки"),
        (".5", "ru", "0,5"),
        ("2.5 billion", "de", "2,5 Milliarden"),
        ("30,000", "ja", "3万"),
    ],
)
def test_other_ways_to_write_a_number(source, lang, target):
    assert numbers(source, lang, target) == []


@pytest.mark.parametrize(
    ("source", "lang", "target"),
    [
        ("the 19th century", "ru", "XX век"),
        ("CO2", "ru", "CO3"),
        ("x = -3", "ru", "x = 3"),
        ("2.5 billion", "de", "3,5 Milliarden"),
    ],
)
def test_those_ways_hide_no_mismatch(source, lang, target):
    assert numbers(source, lang, target) == ["error"]


def test_shared_labels_may_be_translated_consistently(profile):
    labels = [("work", "работа")] * 3 + [("family", "семья")] * 3 + [("work", "семья")]
    records = [
        {**row, "id": f"t{at}", "domain": label}
        for at, both in enumerate(labels)
        for row, label in zip(pair(), both, strict=True)
    ]
    assert named(result("translation-mismatch", records, profile=profile('[translation]\nshared = ["domain"]'))) == {
        "t6"
    }


def test_a_language_that_was_translated_back_is_one_finding():
    records = [
        {"id": row["id"], "question": f"{start} {row['question']}", "answer": "x", "language": language}
        for language, start in (("en", "Tell me what you think."), ("tr", "Say what you believe."))
        for row in rows(30)
    ]
    (finding,) = result("untranslated-text", records).findings
    assert "items of tr" in finding.message
