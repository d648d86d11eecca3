"""Languages, word lists, labels, numbers and references."""
