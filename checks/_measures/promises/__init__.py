"""What a card or a profile declares, beside the data."""
