"""`benchlint fix`"""
