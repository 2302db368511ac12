"""What was gained and what it cost, in the objectives' own units and against named rivals."""
