"""`benchlint check`"""
