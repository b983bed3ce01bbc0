"""Ranking systems of several runs: their order, their persistent errors, and their training."""
