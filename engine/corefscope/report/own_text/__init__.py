"""One's own text: its entities, its resolved text, and what resolving does for retrieval."""
