"""Passes on the `parallel` dialect."""
