"""Algebraic methods for inequalities between polynomials, fractions and roots. `tactic.polynomially` is the way in."""
