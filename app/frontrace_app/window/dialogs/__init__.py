"""The dialogs that set up a tuning and import results."""
