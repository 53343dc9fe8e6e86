"""Data sets: finding, downloading and reading their files."""
