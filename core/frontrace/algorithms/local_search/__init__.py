"""Multi-objective local search (Blot 2018) for the flow shop and the travelling salesman."""
