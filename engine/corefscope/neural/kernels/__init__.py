"""Layers that are written for speed."""
