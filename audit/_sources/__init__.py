"""Reading benchmarks. The audit and the builders share this one decoder."""

from audit._sources.assemble import Loaded, load_sources

__all__ = ["Loaded", "load_sources"]
