"""Searching from any program: a global key, and the small window that it shows."""
