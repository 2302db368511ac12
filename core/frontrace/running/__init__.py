"""Running targets in supervised worker processes."""
