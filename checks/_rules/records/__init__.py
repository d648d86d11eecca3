"""Is each row a sound item?"""
