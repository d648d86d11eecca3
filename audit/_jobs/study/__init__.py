"""Administering a value-orientation instrument, and analysing how stable its results are."""
