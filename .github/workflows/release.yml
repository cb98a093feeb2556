name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: write

env:
  RUSTUP_TOOLCHAIN: 1.95.0

jobs:
  release:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target wasm32-unknown-unknown
      - run: |
          command -v vim || { sudo apt-get update -qq && sudo apt-get install -y -qq vim; }
          ./dev test --no-lint
      - run: zip --recurse-paths ../refsift-site.zip .
        working-directory: dist
      - run: gh release create "$GITHUB_REF_NAME" --generate-notes refsift-site.zip dist/refsift.html
        env:
          GH_TOKEN: ${{ github.token }}

  command-line:
    needs: release
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest runner, so that the program asks for an old C library.
          - { runner: ubuntu-22.04, archive: refsift-linux-x86_64.tar.gz }
          - { runner: macos-latest, archive: refsift-macos-arm64.tar.gz }
          - { runner: windows-latest, archive: refsift-windows-x86_64.zip }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    env:
      ARCHIVE: ${{ matrix.archive }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: cargo build --locked --release --bin refsift
      - run: |
          target/release/refsift publish seeds/ferry.tar.gz site --name ferry
          test -n "$(target/release/refsift search desc site/trees/ferry)"
      - if: runner.os != 'Windows'
        run: tar -czf "$ARCHIVE" LICENSE-APACHE LICENSE-MIT -C target/release refsift
      - if: runner.os == 'Windows'
        run: 7z a "$ARCHIVE" LICENSE-APACHE LICENSE-MIT ./target/release/refsift.exe
      - run: gh release upload "$GITHUB_REF_NAME" "$ARCHIVE"
        env:
          GH_TOKEN: ${{ github.token }}
