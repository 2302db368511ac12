"""The Decide page: what was gained, what it cost, and the plan to take."""
