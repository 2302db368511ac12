"""An archive as a document to read, and as tables to analyse."""
