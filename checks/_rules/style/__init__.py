"""Checks of how items are written, which run on request."""
