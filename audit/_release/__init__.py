"""Carrying a benchmark from one version to the next: export, card, diff and fix."""
