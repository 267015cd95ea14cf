# Both hooks audit every journey under their paths, staged or not, because some
# defects exist only between a changed journey and one that is already committed.
- id: lifecycle-lint
  name: lifecycle-lint
  description: Audit the whole portfolio of customer journeys. Builds the linter once, with Go.
  language: script
  entry: scripts/pre-commit
  pass_filenames: false
  files: '(?i)\.(ya?ml|json)$'
  exclude: '(^|/)\.(?!lifecycle-lint\.)'

- id: lifecycle-lint-installed
  name: lifecycle-lint
  description: The same, with the lifecycle-lint that is on PATH.
  language: system
  entry: lifecycle-lint audit
  args: [.]
  pass_filenames: false
  files: '(?i)\.(ya?ml|json)$'
  exclude: '(^|/)\.(?!lifecycle-lint\.)'
