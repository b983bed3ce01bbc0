"""Learning a model from a corpus."""
