"""The commands that score runs, show their errors and compare them."""
