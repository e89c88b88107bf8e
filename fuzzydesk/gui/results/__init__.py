"""The list of results, and what can be done with one."""
