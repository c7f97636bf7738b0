name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, python: "3.11", script: .ci/run }
          # The vector code that x86-64 never runs.
          - { runner: ubuntu-24.04-arm, python: "3.13", script: .ci/test }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      # A fixed version, since each release of clippy brings new warnings.
      - run: rustup toolchain install 1.95.0 --profile default && rustup default 1.95.0
      - uses: Swatinem/rust-cache@v2
      - run: ${{ matrix.script }}
