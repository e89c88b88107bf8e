"""Answers the desktop's own search on Linux, in a process that the session bus starts.

It has no window and no worker, so it works whether or not the app is running.
"""
