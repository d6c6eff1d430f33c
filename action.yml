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
  comment:
    description: Whether to keep the report in one comment on the pull request, true or false
    default: "false"
  comment-key:
    description: Tells apart the comments of several runs on one pull request, such as those of a matrix
    default: ""
  token:
    description: The token that comments. It needs the permission pull-requests write
    default: ${{ github.token }}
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
    - id: check
      shell: bash
      env:
        PATHS: ${{ inputs.paths }}
        BASE: ${{ inputs.base }}
        LIVE: ${{ inputs.live }}
        RENDER: ${{ inputs.render }}
        POLICIES: ${{ inputs.policies }}
        FAIL_ON: ${{ inputs.fail-on }}
        SARIF: ${{ inputs.sarif }}
        COMMENT: ${{ inputs.comment }}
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
        case ${COMMENT:-false} in
          true)
            report=$(mktemp "$RUNNER_TEMP/poolguard-report.XXXXXX")
            echo "report=$report" >> "$GITHUB_OUTPUT"
            arguments+=(--format "markdown=$report") ;;
          false) ;;
          *) echo "error: comment must be true or false" >&2; exit 2 ;;
        esac
        while IFS= read -r dump; do [[ -z $dump ]] || arguments+=("--live=$dump"); done <<< "$LIVE"
        while IFS= read -r policy; do [[ -z $policy ]] || arguments+=("--policy=$policy"); done <<< "$POLICIES"
        arguments+=(--)
        while IFS= read -r path; do [[ -z $path ]] || arguments+=("$path"); done <<< "$PATHS"
        poolguard check "${arguments[@]}"
    # A step of its own, so that no renderer runs with the token.
    - id: comment
      if: ${{ !cancelled() && inputs.comment == 'true' && github.event.pull_request.number }}
      shell: bash
      env:
        REPORT: ${{ steps.check.outputs.report }}
        KEY: ${{ inputs.comment-key }}
        TOKEN: ${{ inputs.token }}
        PULL: ${{ github.event.pull_request.number }}
        COMMIT: ${{ github.event.pull_request.head.sha }}
      run: |
        api() {
          printf 'Authorization: Bearer %s\n' "$TOKEN" | curl --silent --show-error --fail --max-time 60 \
            --header @- --header 'Content-Type: application/json' --request "$1" "$GITHUB_API_URL/$2" "${@:3}"
        }
        give_up() {
          echo "::warning title=poolguard::The comment was not updated. It needs 'pull-requests: write', which a fork's token lacks. The report is in the step summary."
          exit 0
        }
        issues=repos/$GITHUB_REPOSITORY/issues
        marker="<!-- poolguard $(printf %s "$KEY" | git hash-object --stdin) -->"
        body=$(mktemp "$RUNNER_TEMP/poolguard-comment.XXXXXX")
        {
          echo "$marker"
          # An earlier verdict must not stand for a run that gave none.
          if [[ -s $REPORT ]]; then cat "$REPORT"; else echo "### poolguard did not run; see the job's log"; fi
          printf '\n<sub>For commit %s</sub>\n' "$COMMIT"
        } | jq --raw-input --slurp '{body: .}' > "$body"

        # Anyone can write the marker, so the author must match too. The token of a workflow or an app has no user.
        user=$(api GET user 2> /dev/null | jq --raw-output .login) || user=
        # shellcheck disable=SC2016 # The variables are jq's.
        ours='select((.body // "" | startswith($marker)) and if $user == "" then .user.type == "Bot" else .user.login == $user end)'
        for ((page = 1; ; page++)); do
          comments=$(api GET "$issues/$PULL/comments?per_page=100&page=$page") || give_up
          id=$(jq --arg marker "$marker" --arg user "$user" "first(.[] | $ours | .id)" <<< "$comments") || give_up
          [[ -z $id && $(jq length <<< "$comments") == 100 ]] || break
        done
        if [[ -n $id ]]; then
          api PATCH "$issues/comments/$id" --data-binary "@$body" > /dev/null || give_up
        else
          api POST "$issues/$PULL/comments" --data-binary "@$body" > /dev/null || give_up
        fi
