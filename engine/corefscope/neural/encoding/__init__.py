"""From words to vectors, with any Hugging Face encoder."""
