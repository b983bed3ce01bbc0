"""The seven types of error: finding them, describing them, and what fixing them would gain."""
