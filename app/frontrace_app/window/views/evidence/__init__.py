"""The Evidence step: the numbers behind a decision."""
