"""Align a system's keys, words and characters with the gold's."""
