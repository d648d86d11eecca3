name: benchlint
description: Audit a language-model benchmark, annotate its faults and fail on new ones.
inputs:
  source:
    description: A file, folder or glob.
    required: true
  profile:
    description: A profile file, or a built-in profile's name.
    default: ""
  baseline:
    description: A baseline file; the findings in it do not fail.
    default: ""
  fail-on:
    description: The least severity that fails, error or warning.
    default: error
  report:
    description: A further report to write, such as benchlint.html or benchlint.sarif.
    default: ""
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: "3.12"
        update-environment: false
    - name: Install benchlint
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -m venv "$RUNNER_TEMP/benchlint"
        "$RUNNER_TEMP/benchlint/bin/pip" install --quiet "$GITHUB_ACTION_PATH"
    - name: Audit
      shell: bash
      # Inputs pass through the environment, so that no input is ever read as shell code.
      env:
        SOURCE: ${{ inputs.source }}
        PROFILE: ${{ inputs.profile }}
        BASELINE: ${{ inputs.baseline }}
        FAIL_ON: ${{ inputs.fail-on }}
        REPORT: ${{ inputs.report }}
      run: |
        summary="$RUNNER_TEMP/benchlint.md"
        rm -f "$summary"
        status=0
        "$RUNNER_TEMP/benchlint/bin/benchlint" check --format github --fail-on "$FAIL_ON" --report "$summary" \
          ${PROFILE:+--profile "$PROFILE"} ${BASELINE:+--baseline "$BASELINE"} ${REPORT:+--report "$REPORT"} \
          -- "$SOURCE" || status=$?
        if [ -f "$summary" ]; then cat "$summary" >> "$GITHUB_STEP_SUMMARY"; fi
        exit "$status"
