"""What a study consists of: the systems, their oracles and the shape of the results."""
