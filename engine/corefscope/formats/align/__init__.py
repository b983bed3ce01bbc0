"""From a system's keys, words and characters to the gold's."""
