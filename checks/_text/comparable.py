"""Each item's text, normalised and hashed once for all checks."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from checks._core import Benchmark, Item, digest, per_benchmark
from checks._text.labels import bare_options
from checks._text.normal import tidy


class Text(NamedTuple):
    """An item in comparable form. Case and punctuation stay: `Bb` is not `bb`, nor `1` `-1`."""

    context: str
    question: str
    options: tuple[str, ...]
    """Without labels such as `(A)`."""
    keyed: tuple[str, ...]
    """The right options or accepted answers, sorted."""
    content: str
    """A hash of passage, question and options, in any option order."""
    identity: str
    """A hash of the content and the keyed text."""


def text_of(context: str, question: str, choices: Sequence[str], keys: Sequence[int], answers: Sequence[str]) -> Text:
    context, question, options = tidy(context), tidy(question), bare_options(choices)
    keyed = tuple(sorted([options[key] for key in keys] if options else map(tidy, answers)))
    content = digest(context, question, *sorted(options))
    return Text(context, question, options, keyed, content, digest(content, *keyed))


@per_benchmark
def texts(benchmark: Benchmark) -> dict[Item, Text]:
    return {
        item: text_of(item.context, item.question, item.choices, item.keys, item.answers) for item in benchmark.items
    }


def without_inferred_passage(item: Item) -> Text:
    """The item as version 1 of fingerprints and derived ids has it."""
    return text_of("" if item.inferred_context else item.context, item.question, item.choices, item.keys, item.answers)


@per_benchmark
def data_hash(benchmark: Benchmark) -> str:
    """Follows the items, their option order and their places; not the file format or the order of rows."""
    return hash_of(texts(benchmark))


def hash_of(known: Mapping[Item, Text]) -> str:
    return digest(
        *sorted(digest(text.identity, *item.choices, f"{item.subset}/{item.split}") for item, text in known.items())
    )
