import unicodedata

import pytest

import audit
from tests.helpers import edit_keys, item, result, rows, severities, write


def on_options(check, *choices, question="Which is it?", **extra):
    return severities(result(check, [item(question, choices, **extra)]))


@pytest.mark.parametrize(
    "text",
    [
        unicodedata.normalize("NFD", "가마"),
        "\uf9e1 왕조",
        "café".encode().decode("cp1252"),
        "it’s".encode().decode("cp1252"),
        "Привет".encode().decode("cp1251"),
        "Привет".encode("cp1251").decode("latin-1"),
        "도자기".encode().decode("latin-1"),
        "도자기".encode("cp949").decode("latin-1"),
        "a\ufffdb",
        "zero\u200bwidth",
        "bell\x07",
        "пpивет",
        "2-Jan",
        "03월 04일",
        "05.янв",
    ],
)
def test_damage_is_a_warning(text):
    assert set(on_options("text-damage", text, "3/4")) == {"warning"}


@pytest.mark.parametrize(
    "text",
    [
        "café «Ñ»",
        "㉠ ㎞ 2³",
        "5×½ √π",
        "«В» и «С»…",
        "pH-метр",
        "IT-отдел",
        "👨\u200d👩\u200d👧",
        "می\u200cخواهم",
        "#1 hit",
        "a\xa0b\tc",
    ],
)
def test_sound_text_is_no_damage(text):
    assert on_options("text-damage", text, "3/4") == []


def test_formula_errors():
    assert on_options("text-damage", "#REF!", "two") == ["error"]
    assert on_options("text-damage", "#REF!", "#DIV/0!", question="Which Excel error means a lost cell?") == []


def test_fragile_values():
    assert on_options("fragile-value", "None", "Two") == ["warning"]
    assert on_options("fragile-value", "none", "Na") == []
    for answers, expected in (
        (["1962-12-20", "1997-12-06"], ["warning"]),
        (["007", "12"], ["warning"]),
        (["1962-12-20", "spring"], []),
    ):
        assert (
            severities(
                result(
                    "fragile-value",
                    [{"question": f"When {at}?", "answer": answer} for at, answer in enumerate(answers)],
                )
            )
            == expected
        )


@pytest.mark.parametrize(
    ("choices", "expected"),
    [
        (["(A) oak", "(B) elm", "(C) ash"], []),
        (["E. coli", "B. subtilis", "S. aureus"], []),
        (["(가) - (나)", "(나) - (가)"], []),
        (["1.5", "2.5", "3.5"], []),
        (["(a) and (b)", "(b) and (c)", "(a) only"], []),
        (["B. elm", "A. oak", "C. ash"], ["error"]),
        (["oak", "(C) elm", "ash"], ["error"]),
        (["A. oak", "B. elm", "C. ash", "E. fir"], ["error"]),
        (["2. дуб", "3. ель", "4. вяз"], ["error"]),
        (["А. Блок", "Б. Пастернак", "Г. Иванов"], []),
        (["(A) oak", "elm", "ash"], ["warning"]),
        (["(A) oak", "B. elm", "③ ash"], ["warning"]),
    ],
)
def test_embedded_labels(choices, expected):
    assert on_options("embedded-label", *choices) == expected


@pytest.mark.parametrize(
    "phrase",
    [
        "None of the above.",
        "Both A and B",
        "위의 것 모두",
        "①과 ②",
        "Всё вышеперечисленное",
        "Ни один из вышеперечисленных",
        "А и Б",
    ],
)
def test_a_reference_must_come_after_what_it_names(phrase):
    assert on_options("order-dependent-option", "oak", "elm", phrase) == []
    assert on_options("order-dependent-option", "oak", phrase, "elm") == ["error"]


def test_letters_that_name_things_are_no_references():
    assert (
        on_options(
            "order-dependent-option",
            "A and B",
            "the sun",
            "the sea",
            question="Which of the points A, B and C is highest?",
        )
        == []
    )
    assert on_options("order-dependent-option", "H, C, I", "He, Ne", "Na, Ca") == []


@pytest.mark.parametrize(
    ("question", "passage"),
    [
        ("According to the passage, what is the gate for?", "The gate kept the cattle off the road."),
        ("윗글의 내용과 일치하는 것은?", "숭례문은 한양 도성의 남쪽에 있는 정문이다."),
        ("Согласно тексту, что было в саду?", "В саду росла старая яблоня."),
    ],
)
def test_missing_context(question, passage):
    assert on_options("missing-context", "1", "2", question=question) == ["warning"]
    assert on_options("missing-context", "1", "2", question=question, passage=passage) == []
    assert on_options("missing-context", "1", "2", question=f"{question}\n{passage}") == []


@pytest.mark.parametrize("check", ["missing-context", "order-dependent-option"])
def test_another_language_is_skipped_not_passed(check):
    assert result(check, [item(lang="de")]).status == "skipped"


@pytest.mark.parametrize(
    ("change", "trait"),
    [
        (" {}".format, "whitespace"),
        ("{}.".format, "punctuation"),
        (str.title, "capital"),
        (lambda _: "all of the above", "all-of-the-above"),
    ],
)
def test_surface_marks(change, trait):
    assert [
        finding.evidence["cue"].partition(":")[0]
        for finding in result("surface-cue", edit_keys(rows(40), change)).findings
    ] == [trait]


def test_overlap_and_middle_numbers():
    assert result("surface-cue", rows(200)).status == "passed"
    echo = [{**row, "question": f"What is {row['choices'][row['answer']]}?"} for row in rows(40)]
    middle = [item(f"How far is {at}?", [f"{at + step} km" for step in (0, 9, -5)]) for at in range(40)]
    assert [result("surface-cue", records).findings[0].evidence["cue"] for records in (echo, middle)] == [
        "overlap:most",
        "middle-number:pick-any",
    ]


TABLE = "| subset | test | dev | topic |\n|---|--:|--:|---|\n| `art` | 4 | 0 | 19 things |\n| `law` | 1,000 | 0 | x |\n| **total** | 1004 | 0 | |\n"


@pytest.mark.parametrize(
    ("card", "errors"),
    [
        (TABLE, 0),
        (TABLE + "\n| name | test |\n|---|---|\n| a model | 61 |\n", 0),
        (TABLE.replace("| 4 |", "| 5 |"), 1),
        (TABLE.replace("`art`", "`arts`"), 2),
        ("| split | rows |\n|---|---|\n| test | 9 |\n", 1),
        ("---\nconfigs:\n- config_name: art\n  data_files: art/*\n- config_name: gone\n  data_files: gone/*\n---\n", 1),
    ],
)
def test_card_mismatch(card, errors, tmp_path):
    write(tmp_path / "art" / "test.jsonl", rows(4))
    write(tmp_path / "law" / "test.jsonl", rows(1000, seed=1))
    write(tmp_path / "README.md", card)
    found = audit.run(tmp_path, select="card-mismatch")["card-mismatch"]
    assert found.examined
    assert severities(found).count("error") == errors


@pytest.mark.parametrize(
    "choices",
    [
        ["3: 1", "1: 2: 1", "2: 1", "4: 1"],
        ["А. С. Пушкин", "В. В. Маяковский", "Б. Л. Пастернак", "Г. Р. Державин"],
        ["А. Блок", "Б. Пастернак", "С. Есенин", "М. Цветаева"],
        ["(나) 시기", "(가) 시기", "(라) 시기", "(다) 시기"],
    ],
)
def test_ratios_initials_and_marks_are_content(choices):
    assert on_options("embedded-label", *choices) == on_options("duplicate-option", *choices) == []


@pytest.mark.parametrize("option", ["????? ???", "oak_x000D_", "1/2/2024 0:00", "2024. 1. 2"])
def test_more_marks_of_a_spreadsheet(option):
    assert on_options("text-damage", option, "5", "6") == ["warning"]


@pytest.mark.parametrize(
    ("choices", "lang", "found"),
    [
        (["All of the options above", "oak", "elm"], "en", ["error"]),
        (["Options 1 and 2", "oak", "elm"], "en", ["error"]),
        (["위 세 가지 모두", "고열", "기침"], "ko", ["error"]),
        (["Оба варианта А и Б", "дуб", "ель"], "ru", ["error"]),
        (["a. and c. above", "oak", "elm", "ash"], "en", ["error"]),
        (["oak", "elm", "ash", "a. and c. above"], "en", []),
        (["oak", "B and C of the above", "elm"], "en", ["error"]),
        (["All of the options given", "oak", "elm"], "en", []),
        (["All of the options given", "oak", "elm", "A and B"], "en", ["error"]),
        (["Both 1 and 2", "oak", "elm"], "en", []),
        (["oak", "None of the above", "Don't know"], "en", []),
        (["이상 없음", "고열", "기침"], "ko", []),
    ],
)
def test_more_references_and_their_look_alikes(choices, lang, found):
    assert on_options("order-dependent-option", *choices, lang=lang) == found


@pytest.mark.parametrize(
    ("question", "lang", "found"),
    [
        ("What can be inferred from paragraph 2?", "en", ["warning"]),
        ("What is the best title for the text?", "en", ["warning"]),
        ("According to the author, why did Tom leave?", "en", ["warning"]),
        ("이 글의 주제는?", "ko", ["warning"]),
        ("Какова главная мысль текста?", "ru", ["warning"]),
        ("Who wrote the text below the statue?", "en", []),
        ("What is in paragraph 2 of the Constitution?", "en", []),
    ],
)
def test_more_pointers_at_a_passage_that_is_a_placeholder(question, lang, found):
    assert on_options("missing-context", "a", "b", question=question, lang=lang, passage="N/A") == found


def test_both_of_the_above_may_stand_third():
    assert on_options("order-dependent-option", "oak", "elm", "Both of the above", "ash") == []
    assert on_options("order-dependent-option", "oak", "Both of the above", "elm", "ash") == ["error"]


@pytest.mark.parametrize("stale", [0, 1])
@pytest.mark.parametrize(
    "table",
    [
        "| 과목 | test | validation |\n|-|-|-|\n| art | {} | 2 |\n| law | 4 | 2 |\n| Total (2) | 12 | 4 |",
        "| # | Subset | Test items |\n|-|-|-|\n| 1 | art | {} |\n| 2 | law | 4 |",
        "| Domain | Number of questions |\n|-|-|\n| art | {} |\n| law | 4 |\n| Overall | 12 |",
    ],
)
def test_tables_of_sizes_as_people_head_them(table, stale, tmp_path):
    for name, size in {"art/test": 8, "art/dev": 2, "law/test": 4, "law/dev": 2}.items():
        write(tmp_path / f"{name}.jsonl", rows(size))
    write(tmp_path / "README.md", table.format(8 + stale))
    found = result("card-mismatch", tmp_path)
    assert found.examined
    assert severities(found) == ["error"] * stale


def test_a_skipped_label_is_no_initial_where_other_items_have_labels():
    records = [item("Where?", ("A. Rome", "B. Oslo", f"{mark}. Bern"), id=mark) for mark in "CD"]
    (finding,) = result("embedded-label", records[:1] * 2 + records[1:]).findings
    assert finding.item_ids == ("D",) and "skip C" in finding.message
