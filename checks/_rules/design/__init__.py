"""Does an instrument have the structure that it claims?"""
