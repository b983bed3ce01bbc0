"""Why a run errs: its causes, its weak slices, and how far its link probabilities hold."""
