"""How does a score come about? The fuzzy retrieval model, over sources of evidence."""
