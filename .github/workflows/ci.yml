name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  module:
    name: ${{ matrix.module }}
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        module: [pkg, lifecycle-lint, segment-brief, lentes]
    env:
      MODULE: ${{ matrix.module }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
          cache-dependency-path: ${{ matrix.module }}/go.sum
      - uses: mamba-org/setup-micromamba@v2
      - name: Lint
        run: scripts/lint "./$MODULE/..."
      - name: Install pre-commit
        if: matrix.module == 'lifecycle-lint'
        run: ln -s "$(scripts/tools pre-commit)/bin/pre-commit" /usr/local/bin/
      - name: Test the module alone
        run: scripts/with-postgres go -C "$MODULE" test -timeout 30m ./...
        env:
          GOWORK: "off"
      - name: Race detector
        run: scripts/with-postgres go -C "$MODULE" test -timeout 30m -race -short ./...

  lenses:
    name: lens scoreboard
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
          cache-dependency-path: lentes/go.sum
      - name: lentes score
        shell: bash # for pipefail
        run: go run ./lentes score --format md | tee -a "$GITHUB_STEP_SUMMARY"

  journeys:
    name: example journeys
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/lifecycle-lint
        with:
          paths: lifecycle-lint/examples/journeys
