"""`benchlint study run`"""
