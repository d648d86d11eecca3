"""What the teacher is asked, and the drafts in its reply."""

import json
import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any, Literal

from iso639 import Lang

from audit._jobs.draft.drafts import Draft, Rejection
from audit._jobs.draft.passages import Passage
from audit._sources.formats import read_bytes
from audit._sources.formats.encoding import decode
from checks._asking.structured import json_in
from checks._core import AuditError, Prompt, Reply, quote
from checks._text.language import language_code
from checks._text.normal import tidy

Kinds = Literal["choice", "open", "both"]
DISTRACTORS = 3
TOKENS_FOR_AN_ITEM = 120
"""About what a reply spends on one. It may take three times as many."""


@dataclass(frozen=True)
class Brief:
    kind: Kinds
    per_passage: int
    template: str | None = None

    def prompt(self, passage: Passage) -> Prompt:
        words = _wordings().get(passage.language, _wordings()["en"])
        text = "\n\n".join(filter(None, (passage.title, passage.text)))
        # Longer than any such line in the text, so that a document cannot end its own frame.
        fence = "=" * (5 + max(map(len, re.findall("=+", text)), default=0))
        values = {
            "passage": f"{fence}\n{text}\n{fence}",
            "task": words[self.kind].replace("{count}", str(self.per_passage)),
            "count": str(self.per_passage),
            "language": Lang(code).name if (code := language_code(passage.language)) else "the language of the text",
            "form": json.dumps({"items": [self._example()]}),
        }
        filled = re.sub(r"\{(\w+)\}", lambda match: values.get(match[1], match[0]), self.template or words["template"])
        return Prompt(filled, max_tokens=3 * TOKENS_FOR_AN_ITEM * self.per_passage, reply_schema=self._schema())

    def _example(self) -> dict[str, Any]:
        distractors = {} if self.kind == "open" else {"distractors": ["..."] * DISTRACTORS}
        return {"question": "...", "answer": "...", **distractors, "quote": "..."}

    def _schema(self) -> str:
        def record(properties: dict[str, Any]) -> dict[str, Any]:
            return {
                "type": "object",
                "properties": properties,
                "required": [*properties],
                "additionalProperties": False,
            }

        text = {"type": "string"}
        item = {name: {"type": "array", "items": text} if name == "distractors" else text for name in self._example()}
        return json.dumps(record({"items": {"type": "array", "items": record(item)}}))

    def drafts(self, passage: Passage, reply: Reply) -> Iterator[Draft | Rejection]:
        """A reply that cannot be read counts as one draft, so that it shows in the funnel."""
        found = json_in(reply)
        entries = found.get("items", [found]) if isinstance(found, dict) else found
        if not isinstance(entries, list):
            what = "the teacher's provider refused" if reply.refused else "the reply is not the JSON that was asked for"
            yield Rejection(Draft(passage, "", "", (), ""), "malformed", f"{what}: {quote(reply.text, 300)}")
            return
        for entry in entries:
            draft, fault = self._read(passage, entry if isinstance(entry, dict) else {})
            yield Rejection(draft, "malformed", fault) if fault else draft

    def _read(self, passage: Passage, entry: dict[str, Any]) -> tuple[Draft, str | None]:
        texts = {name: _text(entry.get(name)) for name in ("question", "answer", "quote")}
        given = (self.kind != "open" and entry.get("distractors")) or []
        distractors = tuple(map(_text, given if isinstance(given, list) else [given]))
        draft = Draft(passage, texts["question"], texts["answer"], distractors, texts["quote"])
        if absent := [name for name, text in texts.items() if not text]:
            return draft, f"it has no {' and no '.join(absent)}."
        if len(distractors) != DISTRACTORS and (distractors or self.kind == "choice"):
            return draft, f"it needs {DISTRACTORS} distractors, and has {len(distractors)}."
        if not all(re.search(r"[^\s.…]", text) for text in (*texts.values(), *distractors)):
            return draft, "one of its texts is blank, or only dots."
        return draft, None


def _text(value: object) -> str:
    is_text = isinstance(value, str | int | float) and not isinstance(value, bool)
    return tidy(str(value)) if is_text else ""


@cache
def _wordings() -> dict[str, dict[str, str]]:
    return tomllib.loads(files("audit._jobs.draft").joinpath("prompts.toml").read_text(encoding="utf-8"))


def read_template(path: Path) -> str:
    if "{passage}" not in (text := decode(read_bytes(path)).text):
        raise AuditError(f"{path}: a template needs {{passage}}, where the document's text goes.")
    return text
