"""Do the items agree with evidence from outside the benchmark?"""
