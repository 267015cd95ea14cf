name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: write

jobs:
  archives:
    runs-on: ubuntu-22.04 # segment-brief links its glibc, so older is better
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
          cache-dependency-path: "*/go.sum"
      - run: scripts/test
      - uses: goreleaser/goreleaser-action@v6
        with:
          version: v2.11.2
          args: release --clean --config .github/goreleaser.yaml
        env:
          GITHUB_TOKEN: ${{ github.token }}

  # DuckDB needs cgo, so segment-brief is built on each further platform itself.
  segment-brief:
    needs: archives
    strategy:
      matrix:
        runner: [ubuntu-22.04-arm, macos-latest]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
          cache-dependency-path: segment-brief/go.sum
      - name: Build and upload
        run: |
          version=${GITHUB_REF_NAME#v}
          archive=segment-brief_${version}_$(go env GOOS)_$(go env GOARCH).tar.gz
          go build -trimpath -ldflags "-s -w -X example.com/lifecycle/pkg/cmdline.version=$version" -o dist/ ./segment-brief
          tar -czf "$archive" -C dist segment-brief -C ../segment-brief README.md CHANGELOG.md
          shasum -a 256 "$archive" >"$archive.sha256"
          gh release upload "$GITHUB_REF_NAME" "$archive" "$archive.sha256"
        env:
          GH_TOKEN: ${{ github.token }}
