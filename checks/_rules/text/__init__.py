"""Is the text intact, and does it make sense where it stands?"""
