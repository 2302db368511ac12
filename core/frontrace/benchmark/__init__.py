"""Comparing the tuning methods on synthetic landscapes and real solvers."""
