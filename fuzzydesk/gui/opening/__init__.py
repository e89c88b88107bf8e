"""Handing results to other programs."""
