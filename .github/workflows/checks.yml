name: checks

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    # The engines and the browser are Debian's packages.
    container: python:3.11-bookworm
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-dotnet@v4
        with:
          dotnet-version: 8.x
      - run: bash .ci/run
        env:
          # The real data may not be published, so the tests on it skip here. No other test may.
          PLAYPRINT_NO_SKIPS: but-data
