name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          - { system: ubuntu-22.04, targets: deb tar }
          - { system: windows-latest, targets: windows }
          - { system: macos-latest, targets: macos }
    runs-on: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with: { python-version: "3.11" }
      - if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          python -m fuzzydesk.gui.libraries | xargs sudo apt-get install -y dpkg-dev patchelf
      - if: runner.os == 'Windows'
        run: choco install --no-progress nsis
      - run: python packaging/build.py ${{ matrix.targets }}
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: dist/*

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with: { path: dist, merge-multiple: true }
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --repo "$GITHUB_REPOSITORY" --notes "The installers are unsigned."
        env:
          GH_TOKEN: ${{ github.token }}
