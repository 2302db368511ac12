"""What to tune, on which instances and with what budget."""
