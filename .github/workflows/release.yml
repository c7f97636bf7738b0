# Builds every package, runs each on its own platform, and for a tag drafts a release with them.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  native:
    name: ${{ matrix.target }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu, libc: "2014" }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu, libc: "2014" }
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-musl, libc: musllinux_1_2 }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl, libc: musllinux_1_2 }
          - { runner: macos-15-intel, target: x86_64-apple-darwin }
          - { runner: macos-15, target: aarch64-apple-darwin }
          - { runner: windows-2025, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: PyO3/maturin-action@v1
        with:
          # The compiler's profile applies to this version, and only if no target is named.
          rust-toolchain: 1.95.0
          target: ${{ matrix.target != 'x86_64-unknown-linux-gnu' && matrix.target || '' }}
          manylinux: ${{ matrix.libc || 'auto' }}
          args: --release --locked --out dist
      - if: ${{ !endsWith(matrix.target, 'musl') }}
        run: python .ci/check-wheels dist
      - if: endsWith(matrix.target, 'musl')
        run: docker run --rm --volume "$PWD:/io:ro" python:3.11-alpine python /io/.ci/check-wheels /io/dist
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.target }}
          path: dist/*.whl
          if-no-files-found: error

  portable:
    name: pure wheel and sdist
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: |
            3.14
            3.11
      - run: .ci/build-wheels
      - run: .ci/check-wheels dist --sdist --python python3.11 --python python3.14
      - uses: actions/upload-artifact@v6
        with:
          name: portable
          path: |
            dist/*-none-any.whl
            dist/*.tar.gz
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: [native, portable]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          path: dist
          merge-multiple: true
      - name: The tag names the version that was built
        run: test -f "dist/snugjson-${GITHUB_REF_NAME#v}.tar.gz"
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --generate-notes --verify-tag
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
