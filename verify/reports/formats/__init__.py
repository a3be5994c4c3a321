"""The three ways to write a document, and a fourth for the terminal."""
