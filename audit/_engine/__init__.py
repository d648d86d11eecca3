"""One audit: its inputs, its checks, and the findings that are accepted."""
