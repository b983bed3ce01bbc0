"""The sections of the Compare page, each a function from the two runs and the query to blocks."""
