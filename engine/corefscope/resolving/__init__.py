"""Resolved text: a text with the names of its entities written in for their pronouns."""
