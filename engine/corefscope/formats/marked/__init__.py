"""Text with marks in it, and the other forms in which language models answer."""
