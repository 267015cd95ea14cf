name: lifecycle-lint
description: Audit customer journeys (YAML, Klaviyo and n8n exports) and annotate the pull request.

inputs:
  paths:
    description: Files or folders, one a line. Name the whole portfolio, or defects between flows are missed.
    default: journeys
  fail-on:
    description: The severity that fails the job (error, warning or none).
    default: error
  baseline:
    description: A baseline file of accepted findings.
    default: ""
  lang:
    description: The language of the annotations (pt or en).
    default: pt

runs:
  using: composite
  steps:
    - uses: actions/setup-go@v6
      with:
        go-version: "1.26"
        cache: false
    - shell: bash
      run: '"$GITHUB_ACTION_PATH/run"'
      env:
        AUDIT_PATHS: ${{ inputs.paths }}
        FAIL_ON: ${{ inputs.fail-on }}
        BASELINE: ${{ inputs.baseline }}
        LIFECYCLE_LANG: ${{ inputs.lang }}
