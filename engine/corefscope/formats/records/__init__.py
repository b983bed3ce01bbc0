"""Formats with a record for each document: the JSON tools, and spaCy's DocBin."""
