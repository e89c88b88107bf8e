"""The application layer: all that the window and the commands can ask for."""
