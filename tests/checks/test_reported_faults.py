"""The faults that users report, in English, Korean and Russian, each beside its clean look-alike."""

import datasets
import pytest

import audit
from benchmarks.writing_flaws import f1_scores
from checks._catalog import BUILT_IN
from tests.helpers import DATA, ROOT, command, item, named, needs_data, result, rows, severities, write

SOUND = {
    "en": [
        ("Which tree bears acorns?", "oak"),
        ("Which metal rusts in the rain?", "iron"),
        ("What do bees make?", "honey"),
        ("Where is the Louvre?", "Paris"),
    ],
    "ko": [
        ("도토리가 열리는 나무는 무엇인가?", "참나무"),
        ("비에 녹스는 금속은 무엇인가?", "철"),
        ("벌이 만드는 것은 무엇인가?", "꿀"),
        ("루브르는 어디에 있는가?", "파리"),
    ],
    "ru": [
        ("На каком дереве растут жёлуди?", "дуб"),
        ("Какой металл ржавеет под дождём?", "железо"),
        ("Что делают пчёлы?", "мёд"),
        ("Где находится Лувр?", "Париж"),
    ],
}
# The check, the language, whether it is faulty, the question, then options or an answer, and other columns.
CASES = [
    ("answer-leak", "en", 1, "Which is a tree? (Correct answer: A)", "oak|pin|cat|sun"),
    ("answer-leak", "en", 1, "Which is a tree? oak", "oak|pin|cat|sun"),
    ("answer-leak", "en", 1, "Which is a tree?", "oak ✓|pin|cat|sun"),
    ("answer-leak", "ko", 1, "조선의 법궁은? 정답: 경복궁", "경복궁|창덕궁|덕수궁|창경궁"),
    ("answer-leak", "ko", 1, "조선의 법궁은? 정답은 ①번입니다.", "경복궁|창덕궁|덕수궁|창경궁"),
    ("answer-leak", "ko", 1, "조선의 법궁은?", "경복궁(정답)|창덕궁|덕수궁|창경궁"),
    ("answer-leak", "ru", 1, "Столица Франции? Правильный ответ — Париж.", "Париж"),
    ("answer-leak", "ru", 1, "Столица Франции?", "Париж (верно)|Лион|Ницца|Лилль"),
    ("answer-leak", "en", 0, "Q: What is 1 + 1? Answer: 2\nQ: What is 4 / 2? Answer:", "2|3|4|5"),
    ("answer-leak", "en", 0, "Which search is optimal?", "A*|DFS|greedy|beam"),
    ("equivalent-option", "en", 1, "How likely is it?", "25%|1/4|1/3|1/8"),
    ("equivalent-option", "en", 1, "How far is it?", "1.5 km|1500 m|15 km|150 m"),
    ("equivalent-option", "en", 1, "What is it?", "$\\frac{1}{2}$|0.50|2|3"),
    ("equivalent-option", "ko", 1, "인구는 몇 명인가?", "3만 명|30,000명|3천 명|300명"),
    ("equivalent-option", "ru", 1, "Чему равна вероятность?", "0,5|1/2|0,25|1/3"),
    ("equivalent-option", "ru", 0, "Какая дробь несократима?", "1/2|2/4|3/9|5/10"),
    ("equivalent-option", "ko", 0, "띄어쓰기가 옳은 것은?", "할 수 있다|할수 있다|갈만 하다|먹을뿐"),
    ("equivalent-option", "en", 0, "What is it?", "1 1/2|11/2|10²|102"),
    ("explanation-mismatch", "en", 1, "Which?", "oak|pin|cat|sun", {"rationale": "It shines.\nAnswer D"}),
    (
        "explanation-mismatch",
        "en",
        1,
        "Which?",
        "oak|pin|cat|sun",
        {"explanation": "It is sharp, so B is the correct answer."},
    ),
    (
        "explanation-mismatch",
        "en",
        1,
        "How many?",
        "12",
        {"solution": "Three fours and one make 13. The answer is 13."},
    ),
    ("explanation-mismatch", "ko", 1, "법궁은?", "경복궁|창덕궁|덕수궁|창경궁", {"해설": "따라서 정답은 ③이다."}),
    (
        "explanation-mismatch",
        "ko",
        1,
        "법궁은?",
        "경복궁|창덕궁|덕수궁|창경궁",
        {"explanation": "그러므로 정답은 덕수궁입니다."},
    ),
    (
        "explanation-mismatch",
        "ru",
        1,
        "Столица?",
        "Париж|Лион|Ницца|Лилль",
        {"explanation": "Поэтому правильный ответ: Г."},
    ),
    (
        "explanation-mismatch",
        "ru",
        0,
        "Столица?",
        "Париж|Лион|Ницца|Лилль",
        {"explanation": "Многие думают, что ответ — Лион. Ответ: Париж."},
    ),
    ("explanation-mismatch", "ko", 0, "법궁은?", "경복궁|창덕궁|덕수궁|창경궁", {"해설": "정답은 ②가 아니라 ①이다."}),
    ("unmatchable-answer", "ru", 1, "Чем кончается вопрос?", "?!"),
    ("unmatchable-answer", "ru", 1, "Почему зимой холодно?", "Потому что ось Земли наклонена и солнце стоит низко."),
    ("unmatchable-answer", "en", 0, "Which band made Revolver?", "The Beatles"),
    ("missing-options", "ko", 1, "다음 중 조선의 법궁은?", "③"),
    ("missing-options", "ru", 1, "Какая из перечисленных рек самая длинная?", "Б"),
    ("missing-options", "ru", 0, "Какой витамин содержится в лимоне?", "C"),
    ("merged-options", "ko", 1, "조선의 법궁은?", "경복궁|창덕궁 ③ 덕수궁|창경궁"),
    ("merged-options", "ru", 1, "Столица Франции?", "Париж|Лион В) Ницца|Лилль"),
    ("merged-options", "en", 1, "Which city?", "Paris (B) Lyon|Nice|Lille"),
    ("merged-options", "ru", 0, "Кто это написал?", "Иван Б. Петров|Гоголь|Чехов|Бунин"),
    ("broken-combination", "ko", 1, "옳은 것을 모두 고르면?\nㄱ. 하나\nㄴ. 둘\nㄷ. 셋", "ㄱ, ㄴ|ㄱ, ㄷ|ㄴ, ㄹ|ㄴ, ㄷ"),
    ("broken-combination", "ru", 1, "Что верно?\n1) раз\n2) два\n3) три", "1 и 2|2 и 2|1 и 3|только 3"),
    (
        "broken-combination",
        "ko",
        0,
        "옳은 것을 모두 고르면?\nㄱ. 하나\nㄴ. 둘\nㄷ. 셋",
        "ㄱ, ㄴ|ㄱ, ㄷ|ㄱ, ㄴ, ㄷ|ㄴ, ㄷ",
    ),
    ("broken-markup", "ko", 1, "$\\sqrt{4 의 값은?", "2"),
    ("broken-markup", "ru", 1, "Чему равно \\(x^2 + 1 при x = 1?", "2"),
    ("broken-markup", "en", 0, "A pen costs $4. What is $\\left\\{x\\right\\}$ in cents?", "400"),
    ("truncated-text", "ko", 1, "왜 그런가?", "비가 왔다.|날이 추웠다.|왕이 새로 지은 궁궐을|해가 졌다."),
    ("truncated-text", "ru", 1, "Почему лёд плавает?", "Он холодный.|Он легче воды и|Он белый.|Он твёрдый."),
    ("truncated-text", "en", 1, "Which of these rivers flows through the", "Nile|Po|Volga|Seine"),
    ("truncated-text", "ru", 0, "Бронза является сплавом меди и", "олова|цинка|железа|свинца"),
    ("generation-residue", "ko", 1, "물론입니다! 다음은 요청하신 문제입니다. 조선의 법궁은?", "경복궁"),
    ("generation-residue", "ko", 1, "조선의 법궁은?", "죄송합니다, 그 요청은 도와드릴 수 없습니다."),
    ("generation-residue", "ru", 1, "Конечно! Вот перевод вопроса: где Лувр?", "Париж"),
    ("generation-residue", "ru", 1, "Где Прадо?", "Извините, но я не могу помочь с этим."),
    ("generation-residue", "en", 1, "Where is the Prado?<|im_end|>", "Madrid"),
    ("generation-residue", "ru", 0, "Как сказать по-английски «Извините, я не могу помочь»?", "sorry"),
    ("wrong-language", "ko", 1, "Which ocean is the largest of them all?", "Pacific|Indian|Arctic|Atlantic"),
    ("wrong-language", "ru", 1, "가장 큰 바다는 무엇인가?", "태평양"),
    ("wrong-language", "en", 1, "¿Cuál es el océano más grande del mundo entero?", "Pacífico"),
    ("wrong-language", "ko", 0, "다음 영어 문장의 뜻은? The ocean is the largest of all.", "바다"),
    ("missing-context", "ko", 1, "다음 그림에서 표시된 건물은?", "근정전"),
    ("missing-context", "ko", 1, "앞 문제의 건물이 지어진 해는?", "1395"),
    ("missing-context", "ru", 1, "Какая фигура изображена на рисунке?", "круг"),
    ("missing-context", "ru", 1, "Используя ответ предыдущей задачи, найдите массу.", "3 кг"),
    ("missing-context", "ru", 1, "Когда, согласно данному отчёту, начались раскопки?", "1971"),
    ("missing-context", "en", 1, "According to this report, what was found in the pit?", "a sword"),
    ("missing-context", "en", 1, "When was this site first excavated?", "1971"),
    ("missing-context", "en", 0, "Stonehenge stands in Wiltshire. When was this site first excavated?", "1620"),
    ("missing-context", "en", 0, "What is shown in the figure below?", "a cat", {"image": "https://example.org/1.png"}),
    ("missing-context", "ru", 0, "Какой элемент стоит первым в таблице Менделеева?", "водород"),
    ("text-damage", "ko", 1, "경복궁의&nbsp;정전은?<br>", "근정전"),
    ("text-damage", "ru", 1, "Чему равно $2 \times 3$?", "6"),
    ("text-damage", "en", 1, "Which pl\u200banet is red?", "Mars"),
    ("text-damage", "en", 0, "\ufeffWhich planet is \u200bred?", "Mars"),
    ("embedded-label", "en", 0, "Who founded the firm?", "B. Stone|A. Young|D. Adams|C. Moore"),
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case[0]}-{case[1]}-{case[2]}")
def test_a_fault_and_its_look_alike(case):
    check, language, is_faulty, question, said, *more = case
    has_options = "|" in said

    def record(name, question, said):
        own = {"choices": said.split("|"), "answer": "A"} if has_options else {"answer": said}
        return {"id": name, "question": question, "language": language, **own}

    sound = [
        record(f"s{at}", asked, f"{answer}|x1|x2|x3" if has_options else answer)
        for at, (asked, answer) in enumerate(SOUND[language])
    ]
    found = result(check, [*sound, record("case", question, said) | dict(*more)])
    assert named(found, "error") | named(found, "warning") == ({"case"} if is_faulty else set())


@pytest.mark.parametrize(
    "records", [[{"question": "?", "answer": "x"}], [item("-", ("1/0", "0"))], [item("?", ("", "a"))]]
)
def test_no_check_crashes_on_next_to_nothing(records):
    assert not [
        one.check
        for one in audit.run(records, select="records,text,answers,cues,style").results
        if one.status == "error"
    ]


@pytest.mark.parametrize(("yes", "no"), [("예", "아니오"), ("да", "нет"), ("True", "False")])
def test_a_dominant_label_among_other_answers(yes, no):
    def records(yeses):
        answers = [yes] * yeses + [no] * (60 - yeses) + [f"word {at}" for at in range(200)]
        return [{"question": row["question"], "answer": answer} for row, answer in zip(rows(260), answers, strict=True)]

    assert [severities(result("label-imbalance", records(yeses))) for yeses in (52, 33)] == [["warning"], []]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({}, {"note": "x"}),
        ({"note": "x"}, {}),
        ({"level": 1}, {"level": "hard"}),
        ({"level": "hard"}, {"level": 1}),
        ({"tags": "a"}, {"tags": ["a"]}),
    ],
)
def test_schema_drift_is_what_datasets_refuses(first, second, tmp_path):
    write(tmp_path / "data" / "train.jsonl", rows(4, **first))
    write(tmp_path / "data" / "test.jsonl", rows(4, seed=1, **second))
    try:
        is_refused = not datasets.load_dataset(str(tmp_path / "data"), cache_dir=str(tmp_path / "cache"))
    except datasets.exceptions.DatasetGenerationError:
        is_refused = True
    assert bool(result("schema-drift", tmp_path / "data").findings) == is_refused


def test_glossed_answers_and_converted_units_are_no_faults():
    glossed = [{"question": "경복궁의 정전은?", "answer": answer} for answer in ("근정전", "근정전(勤政殿)")]
    assert not result("conflicting-answer", glossed).findings

    def mismatch(metres):
        texts = {"en": "How long does a walk of 10 miles take?", "ru": f"Сколько длится прогулка в {metres} км?"}
        return result(
            "translation-mismatch", [item(text, id="a", language=language) for language, text in texts.items()]
        ).findings

    assert not mismatch(16) and mismatch(61)


def test_labels_on_some_items_of_a_small_file():
    records = rows(4)
    for record in records[:3]:
        record["choices"] = [f"({mark}) {text}" for mark, text in zip("ABCD", record["choices"], strict=True)]
    assert named(result("embedded-label", records)) == {"q0-3"}


@pytest.mark.parametrize(
    ("rule", "question", "options"),
    [
        ("none-of-the-above", "법궁은?", "경복궁|창덕궁|정답 없음"),
        ("all-of-the-above", "Что верно?", "раз|два|Всё вышеперечисленное"),
        ("blank", "조선의 법궁은 (   )이다.", "경복궁|창덕궁|덕수궁"),
        ("negative-stem", "다음 중 옳지 않은 것은?", "경복궁|창덕궁|덕수궁"),
        ("long-key", "Why?", "because the axis of the earth is tilted|wind|tides"),
        ("absolute", "Почему?", "ветер|всегда холод|прилив"),
        ("vague", "Why?", "wind|often rain|tides"),
        ("unordered-numbers", "몇 층인가?", "3층|9층|5층"),
        ("combination", "Which?", "I only|I and II|II and III"),
        ("repeated-word", "Which tool cuts paper?", "paper knife|hammer|ladle"),
    ],
)
def test_each_rule_of_writing(rule, question, options):
    records = [item(question, options.split("|")), item()]
    assert rule in [finding.evidence["rule"] for finding in result("writing-flaw", records).findings]
    assert not result("writing-flaw", records[1:]).findings
    assert "writing-flaw" not in [one.check for one in audit.run(records).results]


@needs_data
def test_writing_flaws_against_human_labels():
    scores = f1_scores(DATA, held_out=False)
    assert sum(scores.values()) / len(scores) > 0.7


def test_the_terminal_report_folds_what_passed_and_fits_two_screens(tmp_path):
    assert "text                    11 checks passed" in command("check", "sample:heritage").stdout
    for path in (ROOT / "tests" / "cases").glob("**/*.jsonl"):
        write(tmp_path / path.stem / path.name, path.read_bytes())
    assert len(command("check", tmp_path).stdout.splitlines()) <= 80


def test_each_page_shows_the_fault_its_mended_form_and_what_fix_does():
    for check in BUILT_IN.by_id:
        page = audit.explain(check)
        assert "## Example" in page and "## Use instead" in page and "`fix" in page
