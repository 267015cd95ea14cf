version: 2
project_name: lifecycle

builds:
  - &portable
    id: lifecycle-lint
    dir: lifecycle-lint
    binary: lifecycle-lint
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X example.com/lifecycle/pkg/cmdline.version={{ .Version }}"]
  - <<: *portable
    id: lentes
    dir: lentes
    binary: lentes
  # DuckDB needs cgo. The release workflow builds the other platforms on their own machines.
  - <<: *portable
    id: segment-brief
    dir: segment-brief
    binary: segment-brief
    env: [CGO_ENABLED=1]
    goos: [linux]
    goarch: [amd64]

archives:
  - &archive
    id: lifecycle-lint
    ids: [lifecycle-lint]
    name_template: "{{ .Binary }}_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    format_overrides: [{goos: windows, formats: [zip]}]
    files: [{src: "lifecycle-lint/*.md", strip_parent: true}, {src: lifecycle-lint/docs, dst: docs}]
  - <<: *archive
    id: lentes
    ids: [lentes]
    files: [{src: "lentes/*.md", strip_parent: true}, {src: lentes/docs, dst: docs}]
  - <<: *archive
    id: segment-brief
    ids: [segment-brief]
    files: [{src: "segment-brief/*.md", strip_parent: true}, {src: segment-brief/docs, dst: docs}]

checksum:
  name_template: checksums.txt

snapshot:
  version_template: 0.0.0-snapshot

changelog:
  disable: true # each tool keeps its own
