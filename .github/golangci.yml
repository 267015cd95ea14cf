version: "2"
run:
  timeout: 20m
  relative-path-mode: gitroot
  allow-serial-runners: true
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - durationcheck
    - errorlint
    - intrange
    - nolintlint
    - rowserrcheck
    - unconvert
    - usestdlibvars
    - wastedassign
  settings:
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets:
      - std-error-handling # closing a reader, or printing, has no recovery
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
