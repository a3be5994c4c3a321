"""Quick searches for the certificate of a polynomial's sign."""
