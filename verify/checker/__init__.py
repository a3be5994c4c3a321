"""The only source of a verdict. Nothing here imports a prover or a search."""
