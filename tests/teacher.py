"""A scripted teacher that plants faults, and its judge. The documents are generated, and their places invented."""

import json
import random
import re
import tomllib

from tests.helpers import ROOT, shown_options, word, write

CONTROLS = tomllib.loads((ROOT / "checks" / "_asking" / "controls.toml").read_text())
CONTROL_KEYS = {(case[1], case[2]) for method in CONTROLS.values() for cases in method.values() for case in cases}
WORDING = {
    "en": ("The {place} tower was built by the mason {name}.", "Which mason built the {place} tower?"),
    "ko": ("{place} 마을의 석탑은 석공 {name} 선생이 세웠다.", "{place} 마을의 석탑을 세운 석공은 누구인가?"),
}
FAULTS = {
    "no quote": "malformed",
    "two distractors": "malformed",
    "other language": "wrong-language",
    "reworded quote": "quote",
    "key among the distractors": "duplicate-option",
    "not self-contained": "missing-context",
    "leak": "answer-leak",
    "preamble": "generation-residue",
    "all of the above": "order-dependent-option",
    "copy": "duplicate",
    "wrong key": "ungrounded-answer",
    "second right answer": "supported-distractor",
    "shortcut": "choices-only-shortcut",
}


def name_in(language, rng):
    return (
        word(rng, 7).title()
        if language == "en"
        else "".join(rng.choices("가나다라마바사아자차카타파하온솔빛결담", k=4))
    )


class World:
    """Each document states three facts. The teacher drafts two soundly, and plants a fault in the third."""

    def __init__(self, language, documents=26, faults=tuple(FAULTS)):
        rng = random.Random(0)
        self.language, self.replies, self.texts, self.planted, self.sound = language, {}, {}, [], []
        self.right, self.giveaways = set(CONTROL_KEYS), set()
        for at in range(documents):
            drafts = [self._draft(rng) for _ in range(3)]
            self.texts[f"doc{at}"] = " ".join(draft["quote"] for draft in drafts)
            first = drafts[0]["quote"]
            if faults:
                fault = faults[at % len(faults)]
                drafts[2] = self._spoiled(drafts[2], fault, drafts[0], rng)
                self.planted.append((drafts[2]["question"], FAULTS[fault]))
            self.sound += drafts[:2] if faults else drafts
            self.replies[first] = drafts

    def _draft(self, rng):
        place, name, *others = (name_in(self.language, rng) for _ in range(5))
        quote, question = (text.format(place=place, name=name) for text in WORDING[self.language])
        self.right.add((question, name))
        return {"question": question, "answer": name, "distractors": others, "quote": quote}

    def _spoiled(self, draft, fault, other, rng):
        question, key, (first, *rest) = draft["question"], draft["answer"], draft["distractors"]
        in_english = self.language == "en"
        place = draft["quote"].split()[in_english]
        if fault == "second right answer":
            self.right.add((question, first))
        if fault == "shortcut":
            self.giveaways.add(key)
        changes = {
            "no quote": {"quote": ""},
            "two distractors": {"distractors": rest},
            "other language": {"question": WORDING["ko" if in_english else "en"][1].format(place=place)},
            "reworded quote": {"quote": draft["quote"].replace("built by", "made by").replace("세웠다", "지었다")},
            "key among the distractors": {"distractors": [key, *rest]},
            "not self-contained": {
                "question": ("According to the passage, " if in_english else "이 보고서에 따르면 ") + question
            },
            "leak": {"question": f"{question} {'Answer' if in_english else '정답'}: {key}"},
            "preamble": {
                "question": ("Sure! Here is a question: " if in_english else "물론입니다! 다음은 요청하신 문항입니다: ")
                + question
            },
            "all of the above": {"distractors": [*rest, "All of the above" if in_english else "위의 모두"]},
            "copy": other | {"distractors": draft["distractors"]},
            "wrong key": {"answer": first, "distractors": [name_in(self.language, rng), *rest]},
        }
        return draft | changes.get(fault, {})

    def save(self, folder, subsets=("",)):
        for at, (name, text) in enumerate(self.texts.items()):
            write(folder / subsets[at % len(subsets)] / f"{name}.txt", text)
        return folder

    def teach(self, prompt, *_):
        drafts = [draft for quote, own in self.replies.items() if quote in prompt for draft in own]
        return json.dumps({"items": drafts}, ensure_ascii=False)

    def judge(self, prompt, *_):
        if claim := re.search(r"Question: (.*)\nProposed answer: (.*)", prompt):
            return "Yes" if claim.groups() in self.right else "No"
        return next((mark for mark, text in shown_options(prompt).items() if text in self.giveaways), "A")
