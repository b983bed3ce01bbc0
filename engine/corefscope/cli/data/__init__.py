"""The commands that fetch, import, list, change and convert corpora and runs."""
