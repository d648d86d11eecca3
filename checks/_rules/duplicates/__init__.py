"""Is any item there twice?"""
