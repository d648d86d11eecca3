"""Can the key be picked without knowing the answer?"""
