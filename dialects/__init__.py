"""Ops, attributes and verifiers of every layer, and the builder that makes them."""
