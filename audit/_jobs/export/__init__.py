"""`benchlint export`"""
