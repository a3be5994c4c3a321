"""The fast checkers of the zeros of F and of their curves, which `solve` and `phase` trust."""
