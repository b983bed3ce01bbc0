"""What people say about errors and links: kept, exchanged, counted and compared."""
