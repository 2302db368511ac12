"""Why the winner won: what the stored runs say about the parameters."""
