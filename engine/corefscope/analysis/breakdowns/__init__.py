"""The thesis's tables of errors, for any run."""
