"""What is asked: the systems, their oracles and the shape of the results."""
