"""The tabs and panels that show an open archive."""
