name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    container: python:3.13-bookworm  # built on the runner itself, it would need a newer glibc
    steps:
      - uses: actions/checkout@v5
      - run: |
          apt-get update
          python -m fuzzydesk.gui.libraries | xargs apt-get install -y dpkg-dev patchelf
      - run: python packaging/build.py deb tar --glibc 2.35
      - uses: actions/upload-artifact@v6
        with: { name: linux, path: dist/* }

  others:
    strategy:
      matrix:
        include:
          - { system: windows-2025, target: windows }
          - { system: macos-15, target: macos }
    runs-on: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with: { python-version: "3.13" }
      - if: runner.os == 'Windows'
        run: choco install --no-progress nsis
      - run: python packaging/build.py ${{ matrix.target }}
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.target }}
          path: dist/*

  publish:
    needs: [linux, others]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with: { path: dist, merge-multiple: true }
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --repo "$GITHUB_REPOSITORY" --notes "The installers are unsigned."
        env:
          GH_TOKEN: ${{ github.token }}
