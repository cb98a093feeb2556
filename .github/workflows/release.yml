name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: write

jobs:
  release:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: ./dev test
      - run: zip --recurse-paths ../refsift-site.zip .
        working-directory: dist
      - run: gh release create "$GITHUB_REF_NAME" --generate-notes refsift-site.zip dist/refsift.html
        env:
          GH_TOKEN: ${{ github.token }}
