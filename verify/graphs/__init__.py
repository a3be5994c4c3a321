"""Finite factor graphs: reading and constructing them, and counting their configurations exactly."""
