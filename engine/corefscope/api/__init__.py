"""The functions that `corefscope` exports. `docs/api.md` is their manual."""
