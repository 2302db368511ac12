"""From a decision maker's choice to a score."""
