"""Finds the order of the passes from their contracts, and runs them."""
