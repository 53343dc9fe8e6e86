"""Times deckproof beside Quarto with Jupyter cells. Run it with `make bench`."""
