"""Passes on the `builtin` dialect."""
