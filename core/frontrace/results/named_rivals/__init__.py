"""Named configurations compared on the same instances and seeds."""
