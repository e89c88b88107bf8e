"""The commands. They need no display, and never import Qt."""
