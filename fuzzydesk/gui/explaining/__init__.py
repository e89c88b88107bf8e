"""Why a file ranks where it does, and a look inside it."""
