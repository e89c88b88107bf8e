"""The search box, and what a query typed into it gives."""
