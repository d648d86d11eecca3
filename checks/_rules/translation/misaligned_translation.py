from dataclasses import dataclass

import numpy as np

from checks._core import Benchmark, Check, CheckResult, Encoder, Inputs, Item, count, grouped, letter, listed
from checks._measures.findings import Findings, fault_counts
from checks._measures.matching.alignment import embed, option_gain, row_gains, whole_text
from checks._measures.matching.pairing import pairing
from checks._stats.similarity import components
from checks._text.comparable import texts

Pair = tuple[Item, Item]
_FEWEST_TO_JUDGE = 20
_MOST_BLIND = 0.5


@dataclass(frozen=True)
class MisalignedTranslation(Check):
    """A translation that belongs to another item, or whose options are in another order.

    ## What it finds
    With `--encoder`: a pair whose two sides each fit another partner better, as after a swap or a shift; and options
    that match their source better in another order (warnings). A chain of shifted rows is one finding.

    ## Why it matters
    Ids and keys still agree, so nothing else shows that the key now points at the wrong text.

    ## Limits
    The encoder must know both languages. If most translations fit no source clearly, the result is `inconclusive`.
    Options that differ in one small word may be swapped unnoticed.

    ## Example
    A Russian row was deleted, and the ids were filled down over the rest.

    ## Use instead
    Each translation under its source's id.

    ## Options
    - `row_margin`: how much higher the cosine with another partner must be, on both sides.
    - `option_margin`: how much the summed cosines must gain from reordering the options.
    """

    id = "misaligned-translation"
    family = "translation"
    needs_input = True
    row_margin: float = 0.13
    option_margin: float = 0.16

    def run(self, benchmark: Benchmark, inputs: Inputs) -> CheckResult:
        paired = pairing(benchmark)
        if not (pairs := paired.pairs):
            return self.not_applicable(paired.absent or "no item has a translation")
        if inputs.encoder is None:
            return self.skipped("needs --encoder")
        findings, astray = Findings(self.id, benchmark), set()
        for language, own in grouped(pairs, lambda pair: pair[1].language).items():
            if (found := self._rows(benchmark, inputs.encoder, own, findings)) is None:
                reason = (
                    f"the encoder matches few {language} items to any {paired.source} one; use a multilingual encoder"
                )
                return CheckResult(self.id, "inconclusive", len(pairs), reason)
            astray |= found
        in_place = [
            pair for pair in pairs if pair[1] not in astray and len(pair[0].choices) == len(pair[1].choices) > 1
        ]
        reordered = self._options(benchmark, inputs.encoder, in_place, findings)
        summary = f"of {count(len(pairs), 'pair')}, {len(astray):,} out of place and {len(reordered):,} with reordered options"
        return self.result(len(pairs), findings.done(), summary, fault_counts(benchmark.items, [*astray, *reordered]))

    def _rows(self, benchmark: Benchmark, encoder: Encoder, pairs: list[Pair], findings: Findings) -> set[Item] | None:
        # Unpaired items are candidates too: after a shift, one of them is somebody's true partner.
        sources, targets = (
            list(dict.fromkeys([*side, *(item for item in benchmark.items if item.language == side[0].language)]))
            for side in zip(*pairs, strict=True)
        )
        first, second = (
            embed(encoder, [whole_text(texts(benchmark)[item]) for item in side]) for side in (sources, targets)
        )
        gains, partners = row_gains(first, second, len(pairs))
        wrong = np.flatnonzero(gains > self.row_margin)
        # Rows that are merely mixed up still match one to one. A blind encoder sends many to the same source.
        if (
            len(pairs) >= _FEWEST_TO_JUDGE
            and len(set(partners.tolist())) < _MOST_BLIND * len(pairs) > (gains < 1e-4).sum()
        ):
            return None
        chains = components(len(sources), np.stack([wrong, partners[wrong]], axis=1))
        for rows in grouped(wrong.tolist(), lambda row: int(chains[row])).values():
            target, better = targets[rows[0]], sources[partners[rows[0]]]
            more = (
                f"; {count(len(rows), 'row')} are swapped or shifted: {listed([sources[row].id for row in rows])}"
                if rows[1:]
                else ""
            )
            message = f"the {target.language} text of {sources[rows[0]].id} fits {better.id} better{more}."
            findings.add(
                "rows",
                "warning",
                [item for row in rows for item in pairs[row][::-1]],
                message,
                "Put each translation back under its own id.",
            )
        return {targets[row] for row in wrong.tolist()}

    def _options(self, benchmark: Benchmark, encoder: Encoder, pairs: list[Pair], findings: Findings) -> list[Item]:
        if not pairs:
            return []
        known, reordered = texts(benchmark), []
        vectors, at = embed(encoder, [option for pair in pairs for item in pair for option in known[item].options]), 0
        for source, target in pairs:
            size = len(source.choices)
            gain, matching = option_gain(vectors[at : at + size], vectors[at + size : at + 2 * size])
            at += 2 * size
            if gain > self.option_margin:
                reordered.append(target)
                moves = ", ".join(
                    f"{letter(place)} is {letter(other)}" for place, other in enumerate(matching) if place != other
                )
                message = f"{source.id}: the options seem reordered in {target.language}, where {moves}."
                findings.add("options", "warning", [target, source], message, "Give the options the source's order.")
        return reordered
