"""The names that people give to columns, likeliest first, as `column_key` writes them."""

import re
from collections.abc import Iterable, Sequence

from checks._core import column_key
from checks._text.language import language_code

ROLES = {
    "question": "question stem questionstem questiontext scenario scenariotext vignette vignettetext situation dilemma "
    "instruction query prompt problem problemstatement input inputs goal sentence ctx startphrase sent1 premise qtext q text "
    "질문 문제 문항 문제내용 문항내용 질문내용 발문 вопрос текствопроса текстзадания ситуация задание frage pregunta 问题 题目 問題 "
    "inputtext 题干 質問 pergunta domanda pytanie otázka kérdés spørgsmål vraag soru pertanyaan soal سؤال السؤال प्रश्न",
    "context": "context passage paragraph article story florespassage passagetext readingpassage narrative dialogue dialog "
    "premise scenario vignette situation 지문 본문 제시문 контекст текст",
    "choices": "choices options mc1targets targetscores endings answerchoices answeroptions candidates alternatives "
    "choicelist optionlist choice option multiplechoicetargets mc2targets answers 보기 선택지 선지 варианты вариантыответа вариантыответов 选项 選択肢",
    "distractors": "distractors incorrectanswers wronganswers incorrect 오답",
    "answer": "answer answerkey answerindex answeridx answerletter answerlabel label gold goldlabel goldindex goldanswer correct "
    "correctanswer correctanswernum correctoption correctchoice correctindex correctidx rightanswer bestanswer key target "
    "groundtruth groundtruthanswer solution cop ra ans answertext answernumber finalanswer finaldecision ideal answers labels targets outputs output 정답 답 정답번호 ответ "
    "правильныйответ верныйответ ключ antwort respuesta 答案 正解 "
    "réponse resposta risposta odpowiedź odpověď válasz svar antwoord cevap jawaban الإجابة जवाब उत्तर",
    "id": "id itemid questionid qid uid uuid sampleid exampleid vignetteid scenarioid recordid uniqueid idstring idx 번호 문항번호 номер",
    "subset": "subset subject config task category topic 과목 분야 предмет категория",
    "split": "split",
    "language": "language lang locale languagecode dialect 언어 язык",
    "document": "sourcedocid documentid docid",
    "domain": "domain theme lifedomain sphere",
    "modality": "modality decisionmodality role",
    "facet": "facet valuefacet subdimension subindex",
    "axis": "axis valueaxis dimension",
}
NAMES = {role: tuple(names.split()) for role, names in ROLES.items()}
KNOWN_NAMES = frozenset(name for names in NAMES.values() for name in names)
FACTORS = ("domain", "modality", "facet", "axis")

OPTION_PREFIXES = (
    *(
        "option",
        "choice",
        "",
        "ans",
        "answer",
        "opt",
        "op",
        "mcanswer",
        "ending",
        "sol",
        "solution",
        "alternative",
        "candidate",
    ),
    *(
        "response",
        "보기",
        "선택지",
        "선지",
        "вариант",
        "ответ",
        "action",
        "hyp",
        "hypothesis",
        "completion",
        "选项",
        "選択肢",
    ),
)
DISTRACTOR_PREFIXES = ("distractor", "incorrectanswer", "wronganswer", "incorrect", "wrong", "오답", "неверныйответ")

_ROLE_WORDS = {
    "question": "question problem query prompt instruction stem 질문 문제 вопрос 问题 题目 質問",
    "context": "context contexts passage passages paragraph paragraphs story article document body background abstract "
    "dialogue conversation scenario premise 지문 본문 контекст 文章 材料",
    "choices": "choices options candidates endings alternatives 보기 선택지 варианты 选项 選択肢",
    "answer": "answer answers label gold target truth reference expected 정답 ответ 答案 正解",
    "explanation": "explanation explanations explain rationale rationales reason reasoning solution solutions analysis "
    "justification cot thought thoughts steps derivation comment comments note notes feedback exp "
    "해설 풀이 설명 비고 объяснение пояснение решение комментарий 解析 解説",
}
"""The words that give a compound name its role."""
ROLE_WORDS = {role: frozenset(names.split()) for role, names in _ROLE_WORDS.items()}
_ABOUT_IT = frozenset(
    "id ids idx no num number n type types kind category count len length size start end offset span source url path "
    "file name title format template style lang language score scores has is wrong incorrect false bad rejected model "
    "pred predicted prediction generated llm gpt system annotator human long".split()
)
"""Beside one of these, the word names something else: `answer_type`, `wrong_answer`."""
ID_WORDS = frozenset("id idx index uid uuid guid qid no nr num number hash 번호 номер".split())

_MEMBER = re.compile(r"(.*?)\(?(\d{1,2}|[a-zабвгде])\)?(?:text)?")
_RUNS = (
    [str(n) for n in range(100)],
    [str(n) for n in range(1, 100)],
    list("abcdefghijklmnopqrstuvwxyz"),
    list("абвгде"),
)
_AFFIX = re.compile(r"(?P<stem>.+?)[\s_.\-(\[]+(?P<after>[^\W\d_]+)[)\]]?|(?P<camel>.+[a-z\d])(?P<upper>[A-Z][A-Za-z])")
_DECORATION = re.compile(r"\([^()]{3,}\)$|[.:*?]+$|(?<=\d)번$")
_PREFIX = re.compile(r"([^\W\d_]+)[\s_.\-:]+(.+)")


def words(name: str) -> list[str]:
    """`ShortAnswer`, `short_answer` and `Short Answer` are the same two words."""
    return re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def has_word(name: str, role: str) -> bool:
    """Korean and Chinese names are written without spaces, so there the word may stand inside another."""
    wanted = ROLE_WORDS[role]
    return bool(wanted.intersection(words(name))) or any(word in name for word in wanted if word > "\u3000")


def names_role(name: str, role: str) -> bool:
    if not has_word(name, role) or _ABOUT_IT.intersection(words(name)):
        return False
    # In `answer_choices` and `problem_solution`, the role that comes later in this list is meant.
    order = ("question", "context", "answer", "choices", "explanation")
    return not any(has_word(name, other) for other in order[order.index(role) + 1 :])


def plain_key(name: str) -> str:
    """A name as a person types it in a sheet, without its decoration: `Question:`, `A.`, `Answer (A-D)`, `1번`."""
    return _DECORATION.sub("", column_key(name))


def series(keys: Iterable[str]) -> dict[str, list[str]]:
    """Runs of columns such as `optiona, optionb` or `ans0, ans1`, by their prefix."""
    members: dict[str, dict[str, str]] = {}
    for key in keys:
        if match := _MEMBER.fullmatch(key):
            members.setdefault(match[1], {})[match[2].lstrip("0") or "0"] = key
    found = {}
    for prefix, marks in members.items():
        for run in _RUNS:
            length = next((place for place, mark in enumerate(run) if mark not in marks), len(run))
            if length >= (1 if prefix in DISTRACTOR_PREFIXES else 2):
                found[prefix] = [marks[mark] for mark in run[:length]]
                break
    return found


def after_gap(keys: Iterable[str], run: Sequence[str]) -> str | None:
    """The column that would continue a run if one were not missing, as `d` does `a, b`."""
    known = {(match[1], match[2].lstrip("0") or "0"): key for key in keys if (match := _MEMBER.fullmatch(key))}
    prefix, first = next((member for member, key in known.items() if key == run[0]), ("", ""))
    marks = next((marks for marks in _RUNS if marks[0] == first), ())
    return known.get((prefix, marks[len(run) + 1])) if len(marks) > len(run) + 1 else None


def language_affixes(name: str) -> list[tuple[str, str]]:
    """The ways to read a name as a stem and a language: `option_1_ru` is (`option_1`, `ru`)."""
    readings = []
    if match := _AFFIX.fullmatch(name.strip()):
        readings.append((match["stem"] or match["camel"], match["after"] or match["upper"]))
    if match := _PREFIX.fullmatch(name.strip()):
        readings.append((match[2], match[1]))
    # In a column's name, `id` is never Indonesian.
    return [(stem, code) for stem, word in readings if word.lower() != "id" and (code := language_code(word))]


def looks_like_header(cells: Sequence[str], declared: Iterable[str] = ()) -> bool:
    keys = {
        key
        for cell in cells
        if len(cell) < 60
        for name in (cell, *(stem for stem, _ in language_affixes(cell)))
        for key in (column_key(name), plain_key(name))
    }
    named = keys & (KNOWN_NAMES | {column_key(name) for name in declared})
    has_options = any(prefix in OPTION_PREFIXES for prefix in series(keys))
    if len(named) >= 2:  # A block of facts above the table has such names as `subject` and `language` too.
        return has_options or not named <= {*NAMES["subset"], *NAMES["split"], *NAMES["language"]}
    return len(named) == 1 and has_options and max(map(len, cells)) < 60
