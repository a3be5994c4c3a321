"""Searches for the zeros of F and their curves. They only propose."""
