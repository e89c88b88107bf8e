"""Measures ranking and speed, driving the real product beside its peers."""
