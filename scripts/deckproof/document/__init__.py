"""A topic as one tree: its checks, its slides, who may see what, and the decks cut from it."""
