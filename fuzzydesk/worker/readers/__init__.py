"""Processes that parse files, so that one which hangs or crashes costs only its file."""
