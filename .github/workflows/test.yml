name: Test
on: [push, pull_request]
permissions:
  contents: read

jobs:
  linux:
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.13"]  # the oldest, and the one in the installers
    runs-on: ubuntu-24.04
    container:
      image: python:${{ matrix.python }}-bookworm
      options: --init  # to reap the processes that tests orphan
    steps:
      - uses: actions/checkout@v5
      - run: .ci/run

  others:
    strategy:
      fail-fast: false
      matrix:
        system: [windows-2025, macos-15]
    runs-on: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with: { python-version: "3.13" }
      - if: runner.os == 'Windows'
        run: choco install --no-progress tesseract
      - if: runner.os == 'macOS'
        run: brew install tesseract
      - run: python -m pip install --constraint packaging/requirements.txt ".[test]"
      - run: python -m pytest
