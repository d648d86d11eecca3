"""Layouts: records to items and back. Nothing here knows how a file is written."""
