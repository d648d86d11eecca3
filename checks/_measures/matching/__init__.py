"""Which items are copies or translations of one another."""
