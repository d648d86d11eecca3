"""Data, prompts and scoring for the lm-evaluation-harness tasks in this folder. It does not need benchlint."""

import glob
import re
import unicodedata
from pathlib import Path
from string import ascii_uppercase
from typing import Any

Doc = dict[str, Any]


def __getattr__(name: str) -> dict[str, str]:
    """`files_of_SUBSET` is that subset's file for each split, wherever the export lies."""
    if not name.startswith("files_of_"):
        raise AttributeError(name)
    folder = Path(__file__).resolve().parent.parent / name.removeprefix("files_of_")
    return {path.stem: glob.escape(str(path)) for path in sorted(folder.glob("*.parquet"))}


def normalise(text: str) -> str:
    """Trim, and ignore case and punctuation, except where it is part of a number: 1.5m is not 15m."""
    text = unicodedata.normalize("NFKC", text).casefold().replace("−", "-")
    text = re.sub(r"(?<=\d),(?=\d{3}(?!\d))", "", text)

    def matters(at: int) -> bool:
        before, after = text[max(at - 1, 0) : at], text[at + 1 : at + 2]
        return after.isdigit() and (before.isdigit() or (text[at] in "-." and not before.isalnum()))

    kept = (mark for at, mark in enumerate(text) if unicodedata.category(mark)[0] != "P" or matters(at))
    return " ".join("".join(kept).split()) or text.strip()


def first_answer(doc: Doc) -> str:
    return str(doc["answer"][0] if isinstance(doc["answer"], list) else doc["answer"])


def score_short_answer(doc: Doc, results: list[str]) -> dict[str, float]:
    accepted = doc["answer"] if isinstance(doc["answer"], list) else [doc["answer"]]
    return {"exact_match": float(normalise(results[0]) in map(normalise, accepted))}


def labels(doc: Doc) -> list[str]:
    """Letters, or numbers where the options outnumber them."""
    size = len(doc["choices"])
    return list(ascii_uppercase[:size]) if size <= len(ascii_uppercase) else [str(at + 1) for at in range(size)]


def key_letter(doc: Doc) -> str:
    return labels(doc)[int(first_answer(doc))]


def score_letter(doc: Doc, results: list[str]) -> dict[str, float]:
    """A reply must state one letter, or consist of it. One that names two scores nothing."""
    reply = unicodedata.normalize("NFKC", results[0].rpartition("</think>")[2]).replace("*", "")
    marks = labels(doc)
    mark = rf"(?<![A-Za-z\d])({'|'.join(marks)})(?![A-Za-z\d]| [a-z]{{2,}}(?<!because)(?<!since)\b)"
    either = re.search(r"\b(?:[A-Z]|\d+)\s*(?:or|and|или|또는|/)\s*(?:[A-Z]|\d+)\b", reply)
    stated = re.findall(rf"(?i:answer(?: is)?|정답[은는]?|ответ)[\s:(]*{mark}", reply)
    named = set() if either else set(stated[-1:] or re.findall(rf"^\W*{mark}", reply) or re.findall(mark, reply))
    keys = doc["answer"] if isinstance(doc["answer"], list) else [doc["answer"]]
    return {"exact_match": float(len(named) == 1 and marks.index(named.pop()) in keys)}
