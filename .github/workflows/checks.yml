name: Checks

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  checks:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: ubuntu-latest, python: "3.11" }
          - { system: macos-latest, python: "3.13" }
          - { system: windows-latest, python: "3.12" }
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
          cache: pip
          cache-dependency-path: pyproject.toml
      - name: Install the programs that tests drive
        if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install --yes graphviz zsh
      - name: Check and test
        if: runner.os != 'Windows'
        run: .ci/run
      # The other tests stand in for programs with sh scripts.
      - name: Test paths, writes, undo, the cache and the command line
        if: runner.os == 'Windows'
        run: |
          python -m pip install --editable ".[dev]"
          python -m pytest -n auto @.ci/windows-tests.txt
