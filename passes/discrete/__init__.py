"""Passes on the `discrete` dialect."""
