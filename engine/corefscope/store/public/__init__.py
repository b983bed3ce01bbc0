"""What can be fetched, and how."""
