"""Turn certificates into Coq files. docs/coq.md is the manual."""

from verify.coq.statements import statement

__all__ = ["statement"]
