"""Tables of what models answered."""
