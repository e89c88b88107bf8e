"""Which words go together? Learned from the index, and kept in its sidecars."""
