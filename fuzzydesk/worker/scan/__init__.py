"""What is on disk, and which of it belongs in the index?"""
