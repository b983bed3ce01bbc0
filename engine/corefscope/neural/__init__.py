"""The coarse-to-fine model. `catalog`, `settings` and `splits` are usable without torch."""
