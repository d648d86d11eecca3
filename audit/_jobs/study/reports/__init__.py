"""An analysis for the terminal and as a page."""
