"""A run's links against the gold: which are right, how sure the run was, and why it erred."""
