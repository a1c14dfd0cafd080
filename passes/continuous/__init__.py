"""Passes on the `continuous` dialect."""
