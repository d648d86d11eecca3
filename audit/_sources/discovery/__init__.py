"""From a SOURCE to its files: paths, cards and the Hub."""
