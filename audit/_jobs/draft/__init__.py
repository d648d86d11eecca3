"""`benchlint draft`: items from documents, through gates that reuse the checks."""
