"""Methods for claims with transcendental functions, branches, sums and integers."""
