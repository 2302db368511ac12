"""The Tune step."""
