"""Checks of a team's review, which run where a profile asks."""
