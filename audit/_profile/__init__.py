"""Profiles: what a user declares about a benchmark."""

from pathlib import Path

from audit._profile.model import FILE_NAME, Columns, Profile, ReadingOptions, SourceSpec, Waiver, overlay
from checks._catalog import BUILT_IN, Catalog

__all__ = ["FILE_NAME", "Columns", "Profile", "ReadingOptions", "SourceSpec", "Waiver", "load_profile", "overlay"]


def load_profile(name: str | Path, catalog: Catalog = BUILT_IN) -> Profile:
    """`name` is a built-in profile's, or a path."""
    # An audit without a profile does not wait for pydantic.
    from audit._profile.loading import read_profile

    return read_profile(name, catalog)
