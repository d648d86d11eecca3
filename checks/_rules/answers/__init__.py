"""Checks of keys and answers."""
