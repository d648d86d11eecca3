"""Putting items to models: prompts, reply parsing, judging and votes."""
