"""What does a query give? Hits with their breakdowns, snippets, previews and facets."""
