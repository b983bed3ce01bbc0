"""A name or a path becomes a Corpus or a Run."""
