"""What plots show, as values. `render` draws them with matplotlib."""
