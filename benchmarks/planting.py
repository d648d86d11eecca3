"""Real items planted in real paragraphs, and real answers swapped between documents."""

import json
import random
from pathlib import Path
from typing import Any

from checks import Item

SQUADS = {"korquad": "korquad/KorQuAD_v1.0_dev.json", "xquad": "xquad/xquad.en.json"}
_LABELS = ("ABCDE", "①②③④⑤", "abcde", "12345")


def paragraphs(data: Path, name: str) -> list[dict[str, Any]]:
    return [
        paragraph
        for article in json.loads((data / SQUADS[name]).read_text())["data"]
        for paragraph in article["paragraphs"]
    ]


def disguised(item: Item, rng: random.Random) -> str:
    """With other labels, and perhaps another option order, case and spacing."""
    options = rng.sample(item.choices, len(item.choices)) if rng.random() < 0.5 else item.choices
    form = rng.choice(("({}) {}", "{}. {}", "{} {}"))
    text = rng.choice(("\n", " ")).join([item.context, item.question, *map(form.format, rng.choice(_LABELS), options)])
    text = rng.choice((str, str.upper, str.lower))(text)
    return "".join(mark if mark != " " else rng.choice(("", " ", " ", "  ")) for mark in text)


def planted_corpus(texts: list[str], plants: list[str], rng: random.Random) -> list[dict[str, str]]:
    texts = list(texts)
    for plant in plants:
        at = rng.randrange(len(texts))
        texts[at] = rng.choice((f"{plant} {texts[at]}", f"{texts[at]} {plant}"))
    return [{"text": text} for text in texts]


def write_jsonl(path: Path, rows: list[dict[str, Any]]) -> Path:
    path.write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows))
    return path


def open_items(source: list[dict[str, Any]]) -> list[dict[str, str]]:
    return [
        {
            "id": asked["id"],
            "question": asked["question"],
            "answer": asked["answers"][0]["text"],
            "source_doc_id": f"p{at}",
        }
        for at, paragraph in enumerate(source)
        for asked in paragraph["qas"]
    ]
