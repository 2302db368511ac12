"""Each command's options, apart from its handler so that start-up imports nothing heavy."""
