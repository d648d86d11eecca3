"""Items whose options are the whole task, so that solving them from the options is no shortcut."""

from checks._core import Benchmark, Item, grouped, per_benchmark
from checks._text.comparable import texts

_FEWEST = 10
ONLY_OPTIONS = "the items share their question, so the options are the whole task"


@per_benchmark
def options_are_the_task(benchmark: Benchmark) -> set[Item]:
    """Those that share one question, such as "Which sentence is grammatical?", and have nothing else."""
    known = texts(benchmark)
    asking = grouped(
        (item for item in known if item.keys), lambda item: (known[item].context, known[item].question, item.extras)
    )
    return {item for same in asking.values() if len({known[item].content for item in same}) >= _FEWEST for item in same}
