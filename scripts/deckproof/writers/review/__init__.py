"""The pages for a reviewer: an index, one for each topic, and one for each file of code."""
