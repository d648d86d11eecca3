"""`benchlint init`"""
