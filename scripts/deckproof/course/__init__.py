"""A course's settings, and where its files are."""
