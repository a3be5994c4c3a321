"""The kernel: the only maker of theorems. docs/kernel.md is its manual."""
