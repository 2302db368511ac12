"""Changing an archive without running anything."""
