"""What annotation tools and BookNLP write: mentions that are listed, and links between them."""
