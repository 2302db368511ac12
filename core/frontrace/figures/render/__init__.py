"""Figure values drawn with matplotlib, and saved."""
