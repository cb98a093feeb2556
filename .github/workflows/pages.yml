name: Test and publish

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    env:
      # The tests read the example seeds, which a copy that publishes its own may have replaced.
      COMMAND: ${{ (github.event.repository.fork || vars.PUBLISH_ONLY) && 'build' || 'test' }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cache/refsift
            ~/.cargo/registry
            target
          key: ${{ env.COMMAND }}-${{ hashFiles('dev', 'Cargo.lock') }}
      - run: ./dev "$COMMAND"
      - uses: actions/upload-pages-artifact@v4
        with:
          path: dist

  deploy:
    if: github.ref == 'refs/heads/main'
    needs: build
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v4
