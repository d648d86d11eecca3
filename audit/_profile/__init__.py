"""Profiles: what a user declares about a benchmark."""

from audit._profile.loading import FILE_NAME, load_profile
from audit._profile.model import Columns, Profile, ReadingOptions, SourceSpec, Waiver, overlay

__all__ = ["FILE_NAME", "Columns", "Profile", "ReadingOptions", "SourceSpec", "Waiver", "load_profile", "overlay"]
