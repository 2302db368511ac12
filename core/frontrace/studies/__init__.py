"""Published experiments and tests of our extensions, as scripts over the public API."""
