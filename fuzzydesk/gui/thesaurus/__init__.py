"""The thesaurus: which words go together, and what the user has taught it."""
