"""A real task that needs no coreference gold: finding the sentence that answers a question."""
