"""From a run's output to the cost that a configurator minimises."""
