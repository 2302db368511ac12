"""Gaussian processes over designs: conditional Pareto fronts, and a Bayesian optimiser."""
