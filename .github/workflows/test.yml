name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.15"]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 90
    env:
      PYTHONUTF8: "1"  # for the tests' own files; one test holds the engine to any encoding
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0  # a test builds the course of the first release
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip install -e . -r requirements.txt -r tests/requirements.txt
      # The first build also gets the data that the lectures' tests need.
      - run: deckproof build
      - run: deckproof verify
      - run: git diff --exit-code data/results
      - run: python -m pytest -n 2
