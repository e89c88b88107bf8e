"""Which files answer a query, and why? A query and a snapshot in; explained hits out."""
