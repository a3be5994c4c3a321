"""Statements as people write them: from text and SymPy to the kernel's terms, and back to text and LaTeX."""
