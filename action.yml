name: poolguard
description: Catch Terraform plans and Kubernetes manifests that fight a node pool's autoscaler
inputs:
  paths:
    description: Plans, Terraform source, manifests or directories, one on each line
    default: .
  base:
    description: The earlier version, as a Git revision or a path. A revision needs a checkout with fetch-depth 0
    default: ""
  live:
    description: Dumps of one cluster, one on each line
    default: ""
  render:
    description: Whether to run kustomize, helm and terraform get where needed, true or false
    default: "false"
  policies:
    description: Policies or bundles to load, one on each line
    default: ""
  fail-on:
    description: error, warning, note or never; by default what poolguard.toml says
    default: ""
  sarif:
    description: A file to write a SARIF report to
    default: ""
runs:
  using: composite
  steps:
    - id: source
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        hash=$(find Cargo.* host wit policies/dist -type f | sort | git hash-object --stdin-paths | git hash-object --stdin)
        echo "hash=$hash" >> "$GITHUB_OUTPUT"
        echo "$RUNNER_TEMP/poolguard/bin" >> "$GITHUB_PATH"
    - id: cache
      uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/poolguard
        key: poolguard-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.hash }}
    - if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: cargo install --locked --path "$GITHUB_ACTION_PATH" --root "$RUNNER_TEMP/poolguard"
    - shell: bash
      env:
        PATHS: ${{ inputs.paths }}
        BASE: ${{ inputs.base }}
        LIVE: ${{ inputs.live }}
        RENDER: ${{ inputs.render }}
        POLICIES: ${{ inputs.policies }}
        FAIL_ON: ${{ inputs.fail-on }}
        SARIF: ${{ inputs.sarif }}
      run: |
        arguments=(--format text --format github --format "markdown=$GITHUB_STEP_SUMMARY")
        [[ -z $FAIL_ON ]] || arguments+=("--fail-on=$FAIL_ON")
        [[ -z $SARIF ]] || arguments+=(--format "sarif=$SARIF")
        [[ -z $BASE ]] || arguments+=("--base=$BASE")
        case ${RENDER:-false} in
          true) arguments+=(--render) ;;
          false) ;;
          *) echo "error: render must be true or false" >&2; exit 2 ;;
        esac
        while IFS= read -r dump; do [[ -z $dump ]] || arguments+=("--live=$dump"); done <<< "$LIVE"
        while IFS= read -r policy; do [[ -z $policy ]] || arguments+=("--policy=$policy"); done <<< "$POLICIES"
        arguments+=(--)
        while IFS= read -r path; do [[ -z $path ]] || arguments+=("$path"); done <<< "$PATHS"
        poolguard check "${arguments[@]}"
