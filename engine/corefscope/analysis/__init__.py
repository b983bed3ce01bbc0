"""The seven errors, and what is counted and compared from them."""
