"""`benchlint score`"""
