"""Proofs of polynomial inequalities, with roots and fractions.

`tactic` is the entry. `atoms` and `translation` pose a relation as one of the kernel's polynomial problems, and
`statements` carries theorems from one problem to another. `quick` and `search` choose among the methods, which the
other modules hold.
"""
