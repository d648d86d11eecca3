import html
import json
import random
from unicodedata import normalize

import pytest

import audit
from benchmarks.provenance import overlap
from tests.helpers import DATA, item, named, needs_data, result, rows, severities, word, write


def prose(seed, words=150):
    rng = random.Random(seed)
    return " ".join(word(rng) for _ in range(words))


@pytest.fixture
def scan(tmp_path):
    def run(records, *texts, check="corpus-overlap", **arguments):
        corpus = [text if isinstance(text, dict) else {"text": text} for text in (prose(99), *texts)]
        return result(check, records, corpus=write(tmp_path / "corpus.jsonl", corpus), **arguments)

    return run


def shown(record):
    return " ".join([record["question"], *(f"({at}) {option}" for at, option in enumerate(record["choices"]))])


def test_a_short_korean_item_in_disguise(scan):
    records = [
        item("신라의 수도는?", ("경주", "부여", "공주", "개성"), id="k"),
        item("백제의 수도는?", ("경주", "부여", "평양", "철원"), id="other"),
    ]
    found = scan(records, normalize("NFD", "오늘의 퀴즈 😀: 신라 의수도는?\n① 부여 ② 경주 ③ 개성 ④ 공주"))
    (finding,) = found.findings
    (match,) = finding.evidence["matches"]
    assert (finding.item_ids, finding.severity, match["record"]) == (("k",), "error", 2) and "신라 의수도는" in match[
        "excerpt"
    ]
    assert scan(records, "신라의 수도는 경주였다.").status == "passed"


def test_a_question_alone_is_a_warning_and_a_chat_is_searched(scan):
    records = rows(20)
    chat = {"messages": [{"role": "user", "content": shown(records[4]).upper()}]}
    found = scan(records, records[3]["question"], records[4]["question"], chat)
    assert named(found, "warning") == {"q0-3"} and named(found, "error") == {"q0-4"}


@pytest.mark.parametrize("size", [4, 30])
def test_boilerplate_neither_flags_nor_hides(scan, size):
    records, lead = rows(size), prose(1, 60)
    for at, record in enumerate(records):
        record["question"] += f" {prose(at + 10, 5)}"
    padded = [{**record, "question": f"{lead} {record['question']}"} for record in records]
    assert not scan(padded, lead).findings
    assert named(scan(padded, shown(padded[1]), shown(records[2]))) == {"q0-1", "q0-2"}


def test_siblings_and_passages_are_not_the_item(scan):
    passage = prose(2)
    records = [
        item(f"What happens to the pressure of the gas in the tank when its volume {verb}?", id=verb, context=passage)
        for verb in ("rises", "falls")
    ]
    assert not scan(records, passage).findings
    assert named(scan(records, f"{passage} {shown(records[0])}")) == {"rises"}
    sums = [
        item(f"Compute the value of the following sum: {at} + 7", (str(at + 7), "0", "1", "2"), id=at)
        for at in range(100, 400)
    ]
    assert named(scan(sums, shown(sums[23]))) == {"123"}


def test_copies_do_not_hide_each_other_and_tiny_items_are_named(scan):
    records = [{**rows(1)[0], "id": at} for at in range(20)] + [item("1+1?", "1234", id="tiny")]
    found = scan(records, shown(records[0]))
    assert len(named(found, "error")) == found.examined == 20 and named(found, "note") == {"tiny"}


def test_source_leaks_by_id_and_by_content(scan, tmp_path):
    licence = prose(50, 100)
    texts = {
        name: f"{licence} {prose(at, 120)}"
        for at, name in enumerate(["by-id", "copied", "chunked", "quoted", "clean", "17"])
    }
    records = [{**record, "source_doc_id": name, "split": "test"} for record, name in zip(rows(6), texts, strict=True)]
    records.append({**rows(1, seed=3)[0], "source_doc_id": "clean", "split": "dev"})
    corpus = [
        licence,
        texts["copied"].upper(),
        texts["chunked"][:1100],
        texts["chunked"][1100:],
        texts["quoted"][-300:],
    ]
    ids = [{"meta": {"doc_id": "by-id"}, "text": "x"}, {"id": 17, "text": "y"}]
    documents = write(tmp_path / "documents.jsonl", [{"id": name, "text": text} for name, text in texts.items()])
    found = scan(records, *corpus, *ids, check="source-leak", documents=documents)
    graded = {finding.evidence.get("document"): finding.severity for finding in found.findings}
    assert graded == {
        "by-id": "error",
        "copied": "error",
        "chunked": "error",
        "quoted": "warning",
        "17": "warning",
        None: "note",
    }
    assert named(found, "note") == {"q0-4", "q3-0"}
    assert severities(scan(records, *corpus, *ids, check="source-leak")) == ["error", "note", "note", "warning"]
    assert scan(records, *corpus, check="source-leak").status == "skipped"


def test_a_corpus_without_text_is_never_clean(tmp_path):
    assert audit.run(rows(4), corpus=write(tmp_path / "empty.txt", "")).exit_code == 2
    assert (
        audit.run(rows(4), corpus=write(tmp_path / "tokens.jsonl", [{"id": "a", "input_ids": [1, 2]}])).exit_code == 2
    )


@needs_data
@pytest.mark.parametrize(("name", "host"), [("click", "korquad"), ("arc", "xquad")])
def test_real_items_planted_in_real_paragraphs(tmp_path, name, host):
    found, alarms = overlap(DATA, name, host, tmp_path)
    assert found >= 0.97 and alarms <= 0.01


def page(record, escape=html.escape):
    options = (
        f'<li class="quiz-answer-option"><input type="radio"\n name="question-12"><label>{escape(option)}</label></li>'
        for option in record["choices"]
    )
    return f"<p>{escape(record['question'])}</p><ul>{''.join(options)}</ul>"


@pytest.mark.parametrize(
    "wrap",
    [
        page,
        lambda record: page(
            record, lambda text: text.replace(" ", "&nbsp;").encode("ascii", "xmlcharrefreplace").decode()
        ),
        lambda record: f'<div data-quiz="{shown(record)}"></div>',
        json.dumps,
        lambda record: json.dumps(json.dumps(shown(record).replace(" ", "\n"))),
    ],
)
def test_markup_and_escapes_hide_nothing(scan, wrap):
    records = [item("신라의 수도는 어디인가?", ("경주", "부여", "공주", "개성"), id="k"), *rows(3)]
    assert named(scan(records, wrap(records[0])), "error") == {"k"}


def test_a_templated_item_is_not_found_in_its_sibling(scan):
    scene = "Last week the {} and the {} went to the market together to buy the food for the autumn festival."
    records = [
        item(question, ("baker", "tailor", "unknown"), id=f"{first} {question}", context=scene.format(first, second))
        for first, second in (("baker", "tailor"), ("tailor", "baker"))
        for question in ("Who paid?", "Who was late?")
    ]
    assert named(scan(records, f"{records[0]['context']} {shown(records[0])}")) == {"baker Who paid?"}


@pytest.mark.parametrize(
    "fields", [{"source_doc_id": ["x", "17"]}, {"doc_ids": [17]}, {"doc_id": 17.0}, {"meta": '{"doc_id": "17"}'}]
)
def test_ids_in_any_shape(scan, fields):
    found = scan([item(source_doc_id="17")], {"text": "Some words.", **fields}, check="source-leak")
    assert "error" in severities(found)


def test_a_tokenised_corpus_is_never_clean(scan):
    tokens = {"url": "https://example.org/a", "input_ids": list(range(4000))}
    assert "token ids" in scan(rows(3), tokens).reason
    assert scan(rows(3), {**tokens, "text": prose(1, 3000)}).status == "passed"
