"""Measuring what gives a key away."""
