"""Empirical attainment functions (EAFs) and their differences."""
