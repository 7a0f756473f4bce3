name: wheels

on:
  push:
    branches: [main]
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  # Zig compiles for every target from Linux. A wheel serves every version of Python.
  build:
    runs-on: ubuntu-latest
    strategy:
      matrix:
        target: [linux-x64, linux-arm64, linux-musl-x64, macos-x64, macos-arm64, windows-x64]
    steps:
      - uses: actions/checkout@v4
      - uses: astral-sh/setup-uv@v5
      - run: uv build --wheel
        env:
          PLAYPRINT_TARGET: ${{ matrix.target }}
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist/*.whl

  try:
    needs: build
    runs-on: ${{ matrix.system }}
    strategy:
      matrix:
        include:
          - { target: linux-x64, system: ubuntu-latest }
          - { target: macos-arm64, system: macos-latest }
          - { target: windows-x64, system: windows-latest }
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: ${{ matrix.target }}
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: pip install ./*.whl && playprint demo && playprint pack playprint-demo/ghost.playprint --out ghost.pack
        shell: bash
