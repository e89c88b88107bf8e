"""When is a path worth a scan? File system events, timers and doubts."""
