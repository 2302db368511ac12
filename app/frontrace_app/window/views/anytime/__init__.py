"""Quality over time, and the metric that a tuning aims at."""
