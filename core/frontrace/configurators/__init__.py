"""Tuning methods. They decide what to run and run nothing themselves."""
