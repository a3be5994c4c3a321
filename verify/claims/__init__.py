"""Claims, their audit, and their certificates."""
