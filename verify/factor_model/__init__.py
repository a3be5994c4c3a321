"""The model: its symbols, its sequences h and its formulas."""
