"""The Breakdowns page."""
