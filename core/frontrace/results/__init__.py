"""What an archive says. Nothing here writes or runs."""
