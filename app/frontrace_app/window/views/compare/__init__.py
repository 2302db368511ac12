"""The Answer step: two configurations, where each wins, and the choice between them."""
