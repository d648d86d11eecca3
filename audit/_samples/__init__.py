"""Small model-written benchmarks, for `sample:NAME`."""

from pathlib import Path

SAMPLES = Path(__file__).parent
