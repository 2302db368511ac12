"""Icons and examples."""
