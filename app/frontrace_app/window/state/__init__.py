"""What the views share: the open archive, background jobs and the actions."""
