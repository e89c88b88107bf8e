"""A look inside a file: its text, its page or its picture."""
