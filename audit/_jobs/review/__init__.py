"""`benchlint review`"""
