"""The seven errors: finding them, describing them, and what fixing them would gain."""
