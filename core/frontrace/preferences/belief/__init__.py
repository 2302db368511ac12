"""A belief over the utilities that a decision maker may have."""
