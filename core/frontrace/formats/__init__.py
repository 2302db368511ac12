"""Readers for the result files that users bring."""
