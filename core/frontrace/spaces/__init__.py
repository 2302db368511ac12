"""Parameter spaces: their files, rules and samples."""
