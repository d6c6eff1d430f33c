name: poolguard
description: Tell what a change to Terraform or Kubernetes manifests does to your node pools
inputs:
  paths:
    description: Plans, Terraform source, manifests or directories, one on each line
    default: .
  base:
    description: The earlier version, as a Git revision, a path, or none. On a pull request, its base by default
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
    - id: download
      shell: bash
      env:
        REPOSITORY: ${{ github.action_repository }}
      run: |
        source=$("$GITHUB_ACTION_PATH/packaging/source-id")
        root=$RUNNER_TEMP/poolguard-$source
        echo "$root/bin" >> "$GITHUB_PATH"
        echo "root=$root" >> "$GITHUB_OUTPUT"
        # An earlier step of this job has installed it.
        [[ ! -x $root/bin/poolguard ]] || exit 0
        # An action that is used by its path has no repository, and so no release.
        if [[ -n $REPOSITORY ]]; then
          status=0
          "$GITHUB_ACTION_PATH/packaging/download" "$GITHUB_SERVER_URL/$REPOSITORY" "$root/bin" || status=$?
          [[ $status == 3 ]] || exit "$status"
        fi
        echo "build=poolguard-$RUNNER_OS-$RUNNER_ARCH-${ImageOS:-own}-$source" >> "$GITHUB_OUTPUT"
    - id: restore
      if: steps.download.outputs.build
      uses: actions/cache/restore@v6
      with:
        path: ${{ steps.download.outputs.root }}
        key: ${{ steps.download.outputs.build }}
    - id: build
      if: steps.download.outputs.build && steps.restore.outputs.cache-hit != 'true'
      shell: bash
      env:
        ROOT: ${{ steps.download.outputs.root }}
      run: cargo install --locked --path "$GITHUB_ACTION_PATH" --root "$ROOT"
    # Before the check, since a job that fails saves nothing at its end.
    - id: save
      if: steps.build.outcome == 'success'
      uses: actions/cache/save@v6
      with:
        path: ${{ steps.download.outputs.root }}
        key: ${{ steps.download.outputs.build }}
    - id: base
      if: inputs.base == '' && github.event.pull_request.number
      shell: bash
      env:
        PATHS: ${{ inputs.paths }}
        BRANCH: ${{ github.event.pull_request.base.ref }}
        COMMIT: ${{ github.event.pull_request.head.sha }}
      run: |
        go_without() {
          echo "::warning title=poolguard::Nothing is compared with the pull request's base, as $1. Set 'base', to 'none' if that is meant."
          exit 0
        }
        fetch() {
          git fetch --quiet --no-tags --no-recurse-submodules "$@" && return
          echo "error: the pull request's base could not be fetched; check out with 'fetch-depth: 0', or set 'base: none'" >&2
          exit 2
        }

        git rev-parse --quiet --verify HEAD > /dev/null || go_without "Git finds no checkout in the workspace"
        while IFS= read -r path; do
          case $path in
            "$GITHUB_WORKSPACE" | "$GITHUB_WORKSPACE"/*) ;;
            /* | ../* | ?:*) go_without "a path is outside the checkout" ;;
          esac
        done <<< "$PATHS"

        # By default the checkout is the pull request merged into its base, with no history. Its first parent is enough.
        parents=$(git cat-file commit HEAD | sed -n '1,/^$/s/^parent //p')
        if [[ $(sed -n 2p <<< "$parents") == "$COMMIT" ]]; then
          git rev-parse --quiet --verify HEAD^1 > /dev/null || fetch --depth=2 origin "$(git rev-parse HEAD)"
          echo "revision=$(git rev-parse HEAD^1)" >> "$GITHUB_OUTPUT"
          exit 0
        fi
        target=refs/remotes/origin/$BRANCH
        if ! git merge-base "$target" HEAD &> /dev/null; then
          history=()
          [[ $(git rev-parse --is-shallow-repository) == false ]] || history=(--unshallow)
          fetch "${history[@]}" origin "+refs/heads/$BRANCH:$target" "$(git rev-parse HEAD)"
        fi
        echo "revision=$target" >> "$GITHUB_OUTPUT"
    - id: check
      shell: bash
      env:
        PATHS: ${{ inputs.paths }}
        BASE: ${{ inputs.base || steps.base.outputs.revision }}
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
        [[ ${BASE:-none} == none ]] || arguments+=("--base=$BASE")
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
