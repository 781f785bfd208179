# `.ci/run` covers Linux, and Windows under Wine. This runs the tests that need no host on the real systems.
name: Windows and macOS

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      # The tests compare bytes, so the checkout must keep its line endings.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
          cache: npm
      - run: npm ci
      - run: npm test
        env:
          # With CI=true a test fails if a program of Linux's, such as busybox, is missing. Here it is skipped.
          CI: 'false'
      # The committed plugins were built on Linux, so this shows that the build gives the same bytes here.
      - run: npm run check -- --strict
