"""Built-in target algorithms and their problems."""
