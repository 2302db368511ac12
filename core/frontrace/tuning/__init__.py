"""Whatever runs a target."""
