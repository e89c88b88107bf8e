"""What are the words of a text? One definition, for documents, queries and highlights."""
