"""The pages, tables and charts of a challenge set."""
