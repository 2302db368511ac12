"""Multi-objective evolutionary algorithms, built from one loop and one set of operators."""
