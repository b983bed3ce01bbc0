"""The commands that train a model, convert a checkpoint and study a model."""
