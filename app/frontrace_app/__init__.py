"""The Frontrace window and command line."""
