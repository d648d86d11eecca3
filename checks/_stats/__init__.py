"""Statistics and similarity."""
