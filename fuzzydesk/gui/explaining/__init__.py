"""Why a file ranks where it does."""
