"""Are the accepted faults still there?"""
