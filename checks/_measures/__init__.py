"""What several checks share, in a folder for each topic."""
