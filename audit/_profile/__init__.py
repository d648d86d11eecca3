"""Profiles: what a user declares about a benchmark."""

from audit._profile.loading import FILE_NAME, load_profile
from audit._profile.model import Columns, Profile, Reading, SourceSpec, Waiver, overlay

__all__ = ["FILE_NAME", "Columns", "Profile", "Reading", "SourceSpec", "Waiver", "load_profile", "overlay"]
