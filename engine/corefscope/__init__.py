"""Score coreference systems, see each error in its text, and compare them."""
