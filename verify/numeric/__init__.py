"""Exact numbers, rigorous arithmetics, and the evaluation of expressions in them."""
