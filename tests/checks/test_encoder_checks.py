"""The embedding checks, with a real encoder."""

import csv

import pytest

import audit
from audit import _models
from audit._samples import SAMPLES
from benchmarks.alignment import ENCODER
from tests.helpers import item, named, result, severities


@pytest.fixture(scope="module")
def encoder():
    return _models.open_encoder(ENCODER)


def sample():
    with (SAMPLES / "gyroval" / "vignettes.csv").open(encoding="utf-8") as stream:
        return list(csv.DictReader(stream))


def test_sound_pairs_pass_and_a_swap_or_shift_is_one_finding(encoder, monkeypatch):
    records = sample()
    assert result("misaligned-translation", records, encoder=encoder).status == "passed"
    monkeypatch.setattr(encoder, "_model", None)  # From here on, every text must come from the cache.
    for moves in ({0: 9, 9: 0}, {4: 5, 5: 6, 6: 7, 7: 4}):
        mixed = [
            {**row, **{name: text for name, text in records[moves.get(at, at)].items() if name.endswith("_ru")}}
            for at, row in enumerate(records)
        ]
        found = result("misaligned-translation", mixed, encoder=encoder)
        assert (severities(found), named(found)) == (["warning"], {records[at]["id"] for at in moves})


def test_reordered_options(encoder):
    pair = [
        item("What is pottery fired in?", ["a kiln", "a river", "a horse"], id="a", lang="en"),
        item("В чём обжигают керамику?", ["река", "печь", "лошадь"], id="a", lang="ru"),
    ]
    assert "A is B, B is A" in result("misaligned-translation", pair, encoder=encoder).findings[0].message


def test_a_blind_encoder_is_inconclusive():
    class Blind:
        def encode(self, texts):
            return [[1, len(text) % 50 / 10, 0] if text.isascii() else [1, 0, len(text) / 1000] for text in texts]

    assert result("misaligned-translation", sample(), encoder=Blind()).status == "inconclusive"


def test_paraphrases_are_advice_only(encoder):
    records = [
        item("What is the capital city of France?", ["Paris", "Rome"], id="a"),
        item("Which city serves as the French capital?", ["Oslo", "Paris"], 1, id="b"),
        item("Which city is the largest in France, if not the capital?", ["Lyon", "Nice"], id="c"),
    ]
    report = audit.run(records, encoder=encoder, fail_on="warning")
    assert (report.ok, named(report["semantic-duplicate"], "note")) == (True, {"a", "b"})
