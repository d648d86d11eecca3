"""lm-evaluation-harness's sample logs, as responses."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from audit._profile.model import Profile
from audit._sources.loading import load_sources
from audit._sources.records import Record
from checks._core import AuditError, Response, letter
from checks._text.comparable import Text, texts
from checks._text.normal import tidy

METRICS = ("acc", "acc_norm", "acc_mutual_info")
"""The ways in which the harness picks an option from its log-likelihoods."""
BROKEN = "(broken row)"


def logged_responses(path: Path, records: list[Record], metrics: Sequence[str]) -> Iterator[Response]:
    """The harness keeps each model's logs in a folder named after it, and each item in its `doc`.

    Options are picked by the first of `metrics` that the log has, or else by the first of all.
    """
    model, name = path.resolve().parent.name, path.name.partition(".jsonl")[0].removeprefix("samples_")
    documents = [record.values.get("doc") or {} for record in records]
    try:
        logged = load_sources([documents], Profile())
    except AuditError as error:
        raise AuditError(f"{path}: the logged items could not be read: {error}") from None
    items = {item.location.row: item for item in logged.items}
    for row, sample in enumerate((record.values for record in records), 1):
        if (item := items.get(row)) is None:
            yield Response(model, "", BROKEN)
            continue
        text, replies = texts(logged)[item], sample.get("filtered_resps") or [""]
        if isinstance(replies[0], list):
            metric = next((one for one in metrics if one in sample), metrics[0] if len(metrics) == 1 else "acc")
            yield Response(model, item.id, *_likeliest(sample, text, metric), text.content, run=f"{name}, {metric}")
            continue
        choice, score = str(replies[0]).strip(), sample.get("exact_match")
        run = name if sample.get("filter", "none") == "none" else f"{name}, {sample['filter']}"
        verdict = (text.identity, float(score)) if isinstance(score, int | float) else None
        yield Response(model, item.id, choice, lettered_option(text, choice), text.content, run=run, verdict=verdict)


def lettered_option(text: Text, choice: str) -> str | None:
    return next((option for at, option in enumerate(text.options) if letter(at) == choice), None)


def _likeliest(sample: dict[str, Any], text: Text, metric: str) -> tuple[str, str | None]:
    """The letter and the text of the option that is picked. Scores are logged as strings."""
    try:
        continuations = [str(entry["arg_1"]) for entry in sample["arguments"].values()]
        scores = _compared([float(reply[0]) for reply in sample["filtered_resps"]], continuations, sample, metric)
        best = scores.index(max(scores))
    except (LookupError, TypeError, ValueError, AttributeError):
        return BROKEN, None
    shown = [tidy(one) for one in continuations[: len(scores)]]
    is_lettered = [one.strip("().") for one in shown] == list(map(letter, range(len(shown))))
    # The harness may have shuffled or relettered the options, so the text says more than the place.
    is_by_text = not is_lettered and best < len(shown) and shown[best] in text.options
    return letter(best), shown[best] if is_by_text else lettered_option(text, letter(best))


def _compared(scores: list[float], continuations: list[str], sample: dict[str, Any], metric: str) -> list[float]:
    if "acc_mutual_info" in sample:  # The second half scores the same options with no question before them.
        half = len(scores) // 2
        scores, alone = scores[:half], scores[half:]
        if metric == "acc_mutual_info":
            return [score - other for score, other in zip(scores, alone, strict=True)]
    elif metric == "acc_mutual_info":
        raise AuditError("these logs have no acc_mutual_info. Choose another --metric.")
    if metric != "acc_norm":
        return scores
    # The harness divides by an option's characters, without the space that it puts before it.
    return [score / max(len(text.removeprefix(" ")), 1) for score, text in zip(scores, continuations, strict=False)]
