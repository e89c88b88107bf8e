"""What a text is about: a small embedding model, and the vectors that it gives."""
