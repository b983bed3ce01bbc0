"""The seven types of error, and all that is counted and compared from them."""
