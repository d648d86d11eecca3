"""Layouts: records to items and back. Nothing here knows how a file is written."""

from audit._sources.layouts.decode import Decoded, Place, declared_language, decode_table
from audit._sources.layouts.detect import Layout, detect_layouts
from audit._sources.layouts.names import looks_like_header

__all__ = ["Decoded", "Layout", "Place", "declared_language", "decode_table", "detect_layouts", "looks_like_header"]
