name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.14"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    env:
      PYTHONUTF8: "1" # for the tests' own files. The wtodo that they start does not get it.
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - name: Install into a virtual environment, as `make` does
        shell: bash
        run: |
          python -m venv .venv
          folder=$(python -c 'import os; print(os.path.abspath(".venv/Scripts" if os.name == "nt" else ".venv/bin"))')
          "$folder/python" -m pip install -c constraints.txt -e '.[mcp,dev]'
          echo "$folder" >>"$GITHUB_PATH"
      - run: python -m pytest -q -rfEs -n auto

  lint:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: make lint test-packaging
