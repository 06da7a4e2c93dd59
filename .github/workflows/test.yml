name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  all:
    runs-on: ubuntu-latest
    # Debian has Chromium as an ordinary package; Ubuntu has only a snap.
    container: golang:1.26-bookworm
    timeout-minutes: 30
    steps:
      - run: apt-get update -qq && apt-get install -y -qq bzip2 python3-venv
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE" && .ci/run
