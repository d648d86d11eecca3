"""`benchlint card`. `fix` and `export` keep cards true with it."""
