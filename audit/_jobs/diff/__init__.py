"""`benchlint diff`"""
