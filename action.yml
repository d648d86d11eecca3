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
  diff-against:
    description: A revision, such as a pull request's base. The summary then shows what changed in the source since.
    default: ""
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: "3.12"
        update-environment: false
    - name: Name the installation
      id: installation
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        # hashFiles cannot reach the action's own folder.
        "$PYTHON" - >> "$GITHUB_OUTPUT" <<'PYTHON'
        import hashlib, os, pathlib, sys
        root = pathlib.Path(os.environ["GITHUB_ACTION_PATH"])
        files = sorted([*root.glob("*.py"), root / "pyproject.toml", *root.glob("audit/**/*.*"), *root.glob("checks/**/*.*")])
        content = b"".join(path.read_bytes() for path in files if path.suffix != ".pyc")
        print("key=" + hashlib.sha256(sys.executable.encode() + content).hexdigest())
        print("bin=" + ("Scripts" if os.name == "nt" else "bin"))
        PYTHON
    - id: cache
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/benchlint
        key: benchlint-${{ runner.os }}-${{ runner.arch }}-${{ steps.installation.outputs.key }}
    - name: Install benchlint
      if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        BIN: ${{ steps.installation.outputs.bin }}
      run: |
        "$PYTHON" -m venv "$RUNNER_TEMP/benchlint"
        "$RUNNER_TEMP/benchlint/$BIN/python" -m pip install --quiet "$GITHUB_ACTION_PATH"
    # Saved at once, since a cache that is saved at the end of a job is lost whenever the audit fails.
    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/benchlint
        key: ${{ steps.cache.outputs.cache-primary-key }}
    - name: Compare
      if: inputs.diff-against != ''
      shell: bash
      env:
        BIN: ${{ steps.installation.outputs.bin }}
        SOURCE: ${{ inputs.source }}
        PROFILE: ${{ inputs.profile }}
        AGAINST: ${{ inputs.diff-against }}
      run: |
        revision="$AGAINST"
        if ! git rev-parse --verify --quiet --end-of-options "$revision^{tree}" >/dev/null; then
          if git fetch --quiet --depth=1 --end-of-options origin "${revision#origin/}"; then revision="$(git rev-parse FETCH_HEAD)"; fi
        fi
        # A new benchmark has no earlier version, which is no reason to fail.
        "$RUNNER_TEMP/benchlint/${BIN:-bin}/benchlint" diff --format markdown ${PROFILE:+--profile "$PROFILE"} \
          -- "git:$revision:./$SOURCE" "$SOURCE" >> "$GITHUB_STEP_SUMMARY" \
          || echo "The source could not be compared with its earlier version. The log says why." >> "$GITHUB_STEP_SUMMARY"
    - name: Audit
      shell: bash
      # Inputs pass through the environment, so that no input is ever read as shell code.
      env:
        BIN: ${{ steps.installation.outputs.bin }}
        SOURCE: ${{ inputs.source }}
        PROFILE: ${{ inputs.profile }}
        BASELINE: ${{ inputs.baseline }}
        FAIL_ON: ${{ inputs.fail-on }}
        REPORT: ${{ inputs.report }}
      run: |
        summary="$RUNNER_TEMP/benchlint.md"
        rm -f "$summary"
        status=0
        "$RUNNER_TEMP/benchlint/${BIN:-bin}/benchlint" check --format github --fail-on "$FAIL_ON" --report "$summary" \
          ${PROFILE:+--profile "$PROFILE"} ${BASELINE:+--baseline "$BASELINE"} ${REPORT:+--report "$REPORT"} \
          -- "$SOURCE" || status=$?
        if [ -f "$summary" ]; then cat "$summary" >> "$GITHUB_STEP_SUMMARY"; fi
        exit "$status"
