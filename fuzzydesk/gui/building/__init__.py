"""The query builder."""
