"""The public ways in: `Archive`, `Tuner`, and their short forms."""
