"""Open a name or a path as a `Corpus` or a `Run`."""
