repos:
  - repo: local
    hooks:
      - id: lifecycle-lint
        name: lifecycle-lint
        language: script
        entry: scripts/pre-commit
        args: [lifecycle-lint/examples/journeys]
        pass_filenames: false
        files: ^(lifecycle-lint|pkg/journey)/
