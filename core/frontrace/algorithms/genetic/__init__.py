"""The problems and the compiled search of the genetic algorithm."""
