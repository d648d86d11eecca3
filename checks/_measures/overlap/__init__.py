"""Finding items and documents in a corpus."""
