"""Passes on the `solver` dialect."""
