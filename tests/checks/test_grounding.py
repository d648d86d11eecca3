import re

import pytest

import audit
from benchmarks.provenance import grounding
from checks._asking.controls import control_cases
from checks._asking.yes_no import Claim, judge
from checks._core import Reply
from checks._text.mentions import mentions, plain
from checks._text.passages import Passages
from tests.helpers import (
    DATA,
    SMALL_MODEL,
    Scripted,
    command,
    item,
    named,
    needs_data,
    result,
    severities,
    shown_options,
    write,
)


@pytest.mark.parametrize(
    ("document", "answer", "found"),
    [
        ("경복궁의 정전인 근정전에서는", "근정전은", True),
        ("팔만 대장경을 새겼다", "팔만대장경", True),
        ("근정전(勤政殿) 앞마당", "근정전 앞마당입니다", True),
        ("석굴암 본존불", "석굴암(石窟庵)", True),
        ("About 1,200 tombs", "1200", True),
        ("стоит в Великом Новгороде", "Великий Новгород", True),
        ("Roman aqueducts", "the Roman aqueduct", True),
        ("국보 제24호로 지정되었다", "국보 24호", True),
        ("청동거울과 철검이 나왔다", "철검, 청동 거울", True),
        ("3·1 운동 때", "3.1운동", True),
        ("돌로 쌓았다", "돌입니다", True),
        ("a U.S. café", "US cafe", True),
        ("청동거울이 나왔다", "철검, 청동 거울", False),
        ("on May 3 of 1801, not in 1932", "May 3, 1932", False),
        ("높이는 1.5m이다", "15m", False),
        ("built in 1932", "32", False),
        ("it froze at 5 degrees", "-5", False),
        ("for 3-5 days", "-5", False),
        ("it froze at -5 degrees", "5 degrees", False),
        ("it froze at −5 degrees", "-5", True),
        ("기온은 영하 5도였다", "-5도", True),
        ("for 3-5 days, in 1990 -1995", "1995", True),
        ("a party was held", "art", False),
        ("황금빛 지붕", "금", False),
        ("금강산에 있다", "금", False),
        ("금으로 만든 관", "금", True),
        ("종을 쳤다", "종이", False),
    ],
)
def test_mentions(document, answer, found):
    assert mentions(plain(document), answer) is found


def test_short_answers_and_missing_documents(tmp_path):
    write(tmp_path / "a.md", "경복궁의 정전은 근정전이다. 이곳에서는 즉위식과 같은 큰 의식이 열렸다.".encode("cp949"))
    write(tmp_path / "deep" / "b.txt", "불국사에는 다보탑이 있다.")
    cases = {"sound": "a", "swapped": "b", "lost": "c", "unnamed": None}
    records = [
        {"id": name, "question": f"정전은? {name}", "answer": "근정전", "source_doc_id": to}
        for name, to in cases.items()
    ]
    found = result("ungrounded-answer", records, documents=tmp_path)
    assert named(found, "warning") == {"swapped"} and named(found, "error") == {"lost", "unnamed"}
    assert result("ungrounded-answer", [item()], documents=tmp_path).status == "inconclusive"
    assert audit.run("sample:heritage", documents="sample:heritage-documents", fail_on="warning").ok


@pytest.mark.parametrize("content", ['{"id": "a"}\n', '{"id": "a", "text": "x"}\n{broken\n', None])
def test_bad_documents_are_refused(tmp_path, content):
    done = command(
        "check", "sample:heritage", "--documents", write(tmp_path / "d.jsonl", content) if content else tmp_path
    )
    assert done.exit_code == 2 and str(tmp_path) in done.stderr


def reader(prompt):
    """Says yes where the passage has the answer."""
    if "Proposed answer" not in prompt:
        return "A"
    passage, answer = (re.search(f"{name}: (.*)", prompt)[1] for name in ("Passage", "Proposed answer"))
    return "Yes." if answer in passage else "No, it does not."


@pytest.fixture
def judged(tmp_path):
    filler = " ".join(f"Sentence {at} is about the weather." for at in range(200))
    texts = {
        "one": f"{filler} The oak bears acorns. {filler}",
        "two": "Both the oak and the elm bear acorns.",
        "none": "It rained.",
    }
    documents = write(tmp_path / "documents.csv", [{"id": name, "text": text} for name, text in texts.items()])
    records = [item(id=name, source_doc_id=name) for name in texts]
    return lambda model: audit.run(
        records, select="ungrounded-answer,supported-distractor", documents=documents, model=model
    )


def test_a_sound_judge(judged):
    report = judged(model := Scripted(reader))
    assert named(report["ungrounded-answer"]) == {"none"} and named(report["supported-distractor"]) == {"two"}
    (finding,) = report["supported-distractor"].findings
    assert "'elm'" in finding.message and finding.evidence["passage"] == "Both the oak and the elm bear acorns."
    assert max(len(prompt.text) for prompt in model.prompts) < 1300


@pytest.mark.parametrize(
    "script",
    [
        lambda _: "Yes",
        lambda _: "No",
        lambda _: "Hard to say",
        lambda prompt: Reply(error="down") if "acorns" in prompt else reader(prompt),
    ],
)
def test_an_unsound_judge_is_inconclusive(judged, script):
    report = judged(Scripted(script))
    assert [one.status for one in report.results] == ["inconclusive"] * 2 and report.exit_code == 2
    assert "warning" not in severities(report)


@pytest.mark.parametrize(
    ("reply", "verdict"),
    [
        ("**Yes**", True),
        ("The answer is no.", False),
        ("Нет", False),
        ("<think>no</think>yes", True),
        ('{"answer": "yes"}', True),
        ("<answer>No</answer>", False),
        ("Yes or No: [Yes]", True),
        ("No the passage names another.", False),
        ("No.\n\nIt is true, however, that both grow there.", False),
        ("Yes. On reflection, the answer is no.", None),
        ("No doubt it could be.", None),
        ("Yes or no?", None),
        ("There is no way to tell", None),
    ],
)
def test_replies(reply, verdict):
    assert judge(Scripted(lambda _: reply), [Claim("p", "q", "a")]) == [verdict]


def test_retrieval_sees_through_particles():
    document = " ".join(
        ["오늘은 날씨가 맑고 바람이 분다."] * 90
        + ["다보탑은 불국사의 대웅전 앞에 서 있다."]
        + ["비가 내리는 밤이었다."] * 90
    )
    assert "대웅전" in Passages(document).about("불국사에서 다보탑이 선 곳은?", "절 마당")


def test_a_tiny_real_model_is_no_judge(judged):
    found = judged(f"hf:{SMALL_MODEL}")["ungrounded-answer"]
    assert found.status == "inconclusive" and "yes-no" in found.reason and "comparison" in found.reason


def comparer(knows_none=True):
    """Says yes to everything, but picks the control's answer, or else the first option that the passage has."""
    controls = control_cases("comparison", ["en"])["en"]

    def reply(prompt):
        if not (options := shown_options(prompt)):
            return "Yes"
        passage = re.search("Passage: (.*)", prompt)[1]
        wanted = [case[2] for case in controls if case[0] == passage] or re.findall(r"oak|elm", passage)
        otherwise = max(options) if knows_none else "A"
        return next((mark for text in wanted for mark, option in options.items() if option == text), otherwise)

    return Scripted(reply)


def test_a_model_that_always_says_yes_can_still_compare(judged):
    report = judged(comparer())
    assert named(report["ungrounded-answer"]) == {"none"} and named(report["supported-distractor"]) == {"two"}
    assert [one.metrics["method"] for one in report.results] == ["comparison"] * 2


def test_a_judge_that_never_says_none_is_not_asked_about_distractors(judged):
    report = judged(comparer(knows_none=False))
    assert report["supported-distractor"].status == "inconclusive" and not report["supported-distractor"].findings
    assert any("cannot tell" in finding.message for finding in report["ungrounded-answer"].findings)


@needs_data
@pytest.mark.parametrize("name", ["korquad", "xquad"])
def test_swapped_answers_in_real_documents(tmp_path, name):
    found, alarms = grounding(DATA, name, tmp_path)
    assert found >= 0.9 and alarms <= 0.01


@pytest.mark.parametrize("cell", [2, "2.0", "002.md", "deep/002", '["a1", "002"]', "a1; 002", "Seoul, Korea"])
def test_ways_to_name_documents(tmp_path, cell):
    text = "The stone pagoda stands in the yard of the old temple, and it has nine storeys in all."
    for name, body in {"deep/002.md": text, "Seoul, Korea.txt": text, "a1.txt": "It rained."}.items():
        write(tmp_path / "documents" / name, body)
    records = [{"question": "How many storeys?", "answer": "nine", "source_doc_id": cell}]
    found = result("ungrounded-answer", records, documents=tmp_path / "documents")
    assert found.status == "passed" and found.metrics["compared"] == 1
    corpus = write(tmp_path / "corpus.txt", text)
    assert "error" in severities(result("source-leak", records, documents=tmp_path / "documents", corpus=corpus))


def test_each_of_several_documents_must_be_there(tmp_path):
    documents = write(tmp_path / "d.jsonl", [{"id": "a1", "text": ["It has", "nine storeys."]}])
    records = [{"question": "How many storeys?", "answer": "nine", "source_doc_id": "a1, b2"}]
    (finding,) = result("ungrounded-answer", records, documents=documents).findings
    assert "'b2' of 1 item is missing" in finding.message


def test_a_column_of_lists_names_documents(tmp_path):
    documents = write(tmp_path / "d.jsonl", [{"id": "a", "text": "An oak."}, {"id": "b", "text": "An elm."}])
    records = [
        {"id": tree, "question": f"Which tree is {tree}?", "answer": tree, "source_doc_id": ["a", "b"]}
        for tree in ("elm", "ash")
    ]
    assert named(result("ungrounded-answer", records, documents=documents)) == {"ash"}
