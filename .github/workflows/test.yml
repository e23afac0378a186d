name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
          cache: pip
      - run: .ci/run

  # Grading is confined only on Linux. Elsewhere a course must still build, its releases must run,
  # and the demo must grade its own submissions.
  releases-and-demo:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
          cache: pip
      - run: python -m pip install --requirement requirements.txt
      - run: python -m pip install --no-deps --no-build-isolation --editable .
      - run: python -m pytest tests/acceptance/test_releases_stand_alone.py
      - run: python -m pytest tests/acceptance/test_packaging.py -k demo
