"""Tune optimisation algorithms to what a decision maker really wants."""
