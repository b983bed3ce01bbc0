"""Doing the work that a study lacks."""
