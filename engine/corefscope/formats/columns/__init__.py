"""Formats with a word on each line."""
