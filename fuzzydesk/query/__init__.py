"""What does a query say? Text to tree to normal form, and back to text."""
