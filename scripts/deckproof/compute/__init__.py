"""From data and the course's Python to results and figures."""
