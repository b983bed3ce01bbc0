"""The kinds of mention on which a run does worst, or on which two runs differ most."""
