"""The stored formats, and who may write them."""
