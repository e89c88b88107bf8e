"""What is searched, and how indexing is going."""
