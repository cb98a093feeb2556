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
