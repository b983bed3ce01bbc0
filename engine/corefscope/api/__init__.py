"""The functions that `corefscope` exports. Their docstrings make `docs/reference/api.md`."""
