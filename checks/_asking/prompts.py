"""How an item is put to a model, in the item's own language."""

from collections.abc import Sequence
from typing import NamedTuple

from checks._core import Prompt, letter
from checks._text.comparable import Text
from checks._text.language import base_language


class Wording(NamedTuple):
    question: str
    answer: str
    withheld: str
    instruction: str
    briefly: str
    passage: str
    by_the_passage: str
    none: str


_WORDINGS = {
    "en": Wording(
        "Question:",
        "Answer:",
        "The question is hidden. Choose the option most likely to be right.",
        "Reply with the letter of one option and nothing else.",
        "Reply with the answer alone, in as few words as possible.",
        "Passage:",
        "Answer by the passage alone.",
        "None of these",
    ),
    "ko": Wording(
        "질문:",
        "정답:",
        "질문은 가려져 있습니다. 정답일 가능성이 가장 높은 보기를 고르세요.",
        "보기 하나의 알파벳만 답하세요.",
        "설명 없이 정답만 짧게 답하세요.",
        "지문:",
        "지문에 근거해서만 답하세요.",
        "정답 없음",
    ),
    "ru": Wording(
        "Вопрос:",
        "Ответ:",
        "Вопрос скрыт. Выберите вариант, который скорее всего верен.",
        "Ответьте только латинской буквой одного варианта.",
        "Дайте только ответ, как можно короче.",
        "Текст:",
        "Отвечайте только по тексту.",
        "Ни один из этих вариантов",
    ),
}


def wording(language: str | None) -> Wording:
    return _WORDINGS.get(base_language(language), _WORDINGS["en"])


def lettered(options: Sequence[str]) -> str:
    return "\n".join(f"{letter(at)}. {option}" for at, option in enumerate(options))


def rotated(options: Sequence[str], turn: int) -> list[str]:
    """Shown position `p` holds option `(p + turn) % n`."""
    return [*options[turn:], *options[:turn]]


def choice_prompt(
    text: Text, language: str | None, method: str, turn: int, with_question: bool, examples: Sequence[Text] = ()
) -> Prompt:
    """The choices-only prompt withholds the passage too. Examples are shown in the same form as the item."""
    words = wording(language)

    def block(shown: Text, options: Sequence[str]) -> str:
        asked = (
            [shown.context, f"{words.question} {shown.question}"]
            if with_question
            else [f"{words.question} {words.withheld}"]
        )
        # Scored by text, a listed option is mostly copied for its place, so none is listed.
        listing = [] if method == "text" else [lettered(options)]
        return "\n".join([*filter(None, asked), *listing, words.answer])

    def solved(example: Text) -> str:
        answer = example.keyed[0] if method == "text" else letter(example.options.index(example.keyed[0]))
        return f"{block(example, example.options)} {answer}"

    options = rotated(text.options, turn)
    body = "\n\n".join([*map(solved, examples), block(text, options)])
    if method == "reply":
        return Prompt(f"{words.instruction}\n\n{body}")
    if method == "text":
        return Prompt(body, tuple(f" {option}" for option in options))
    return Prompt(body, tuple(f" {letter(at)}" for at in range(len(options))), words.instruction)


def open_prompt(text: Text, language: str | None, examples: Sequence[Text] = ()) -> Prompt:
    words = wording(language)

    def block(shown: Text) -> str:
        return "\n".join(filter(None, [shown.context, f"{words.question} {shown.question}", words.answer]))

    solved = [f"{block(example)} {example.keyed[0]}" for example in examples]
    return Prompt("\n\n".join([words.briefly, *solved, block(text)]))
