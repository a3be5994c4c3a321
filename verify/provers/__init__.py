"""Provers and searches. They propose certificates and counterexamples, and are not trusted."""
