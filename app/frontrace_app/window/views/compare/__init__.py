"""The Compare view: two configurations, where each wins, and the choice between them."""
