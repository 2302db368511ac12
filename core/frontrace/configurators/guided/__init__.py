"""Guided racing, and the model that guides it."""
