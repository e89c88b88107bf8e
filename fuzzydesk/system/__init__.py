"""What any program needs of the operating system: paths, files, processes and memory."""
