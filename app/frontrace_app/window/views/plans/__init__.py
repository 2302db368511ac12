"""Picking a plan among the best solutions found."""
