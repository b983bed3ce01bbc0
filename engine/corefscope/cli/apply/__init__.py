"""The commands that run a system on a corpus or on your own text."""
