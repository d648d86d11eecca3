"""Reading benchmarks. The audit and the builders share this one decoder."""

from audit._sources.assemble import SourcedBenchmark
from audit._sources.loading import load_sources

__all__ = ["SourcedBenchmark", "load_sources"]
