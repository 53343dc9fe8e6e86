"""A deck's cells as a notebook for students, which runs without deckproof."""
