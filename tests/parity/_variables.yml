term: autumn
links:
  home: https://example.org/course
