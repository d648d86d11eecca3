"""Do the languages hold the same items?"""
