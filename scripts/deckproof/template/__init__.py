"""Filling a topic's Jinja template with the results of experiments."""
