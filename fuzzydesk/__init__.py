"""Desktop search for your own files, ranked by the fuzzy retrieval model."""

__version__ = "0.1.0"
