"""What the user has chosen and taught, in versioned JSON files that outlive any index."""
