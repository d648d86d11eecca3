"""The shapes in which a record holds its options. Each reads them, and writes them back."""
