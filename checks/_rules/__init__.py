"""One module a check, in a folder a family."""
