//! The scripts of the GitHub Action, with mocks of GitHub's releases and comments on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::{Value, json};

use crate::release::{Release, TAG};
use crate::support::changes::{NINE_TO_NONE, dump, pool};
use crate::support::{Dir, Run};

/// Writes the scripts of the steps as `check.sh` and so on.
fn write_steps(dir: &Dir) {
    let action = dir.sh("conftest parse $PROJECT/action.yml").succeeds().json();
    for id in ["download", "base", "check", "comment"] {
        let step = action["runs"]["steps"].as_array().unwrap().iter().find(|step| step["id"] == id).unwrap();
        dir.write(format!("{id}.sh"), step["run"].as_str().unwrap());
    }
}

#[test]
fn the_scripts_pass_shellcheck() {
    let dir = Dir::new().using("peers");
    write_steps(&dir);
    dir.sh("shellcheck --shell bash *.sh").succeeds();
}

/// Runs the step `download` in a new job, with the Action's files in `source`.
fn download(dir: &Dir, release: &Release, repository: &str) -> Run {
    dir.sh("rm -rf temp && mkdir temp").succeeds();
    dir.write("output", "").write("path", "").sh(&format!(
        "GITHUB_ACTION_PATH=$PWD/source GITHUB_SERVER_URL={} REPOSITORY={repository} RUNNER_TEMP=$PWD/temp RUNNER_OS=Linux \
         RUNNER_ARCH=X64 GITHUB_OUTPUT=output GITHUB_PATH=path bash -eo pipefail download.sh",
        release.server
    ))
}

fn asks_for_a_build(dir: &Dir) -> bool {
    dir.read("output").contains("build=poolguard-Linux-X64-")
}

#[test]
fn the_action_downloads_its_own_release_and_builds_any_other_revision() {
    let dir = Dir::with_plan().using("peers").using("recipes");
    let release = Release::publish(&dir);
    write_steps(&dir);
    // A revision that changes only the manual is still that release.
    download(dir.write("source/README.md", "Reworded"), &release, "acme/poolguard").succeeds();
    assert!(!asks_for_a_build(&dir));
    dir.sh("$(cat path)/poolguard check plan.json").exits(1).says("autoscaler-reverted");

    download(&dir, &release, "fork/poolguard").succeeds().says("has no release");
    assert!(asks_for_a_build(&dir));
    download(&dir, &release, "").succeeds();
    assert!(asks_for_a_build(&dir));
    download(dir.write("source/host/main.rs", "// Edited"), &release, "acme/poolguard").succeeds().says("differs");
    assert!(asks_for_a_build(&dir));
}

#[test]
fn a_release_that_cannot_be_verified_is_neither_run_nor_built() {
    let dir = Dir::new().using("peers").using("recipes");
    let release = Release::publish(&dir);
    write_steps(&dir);
    let archive = format!("poolguard-{TAG}-*.tar.gz");
    for (damage, reason) in [
        (format!("echo >> $(echo {archive})"), "does not match its checksum"),
        (format!("rm {archive}"), "has no poolguard-"),
        ("rm SHA256SUMS".into(), "has no SHA256SUMS"),
        ("rm SOURCE && mkdir SOURCE".into(), "status 403"),
    ] {
        dir.sh(&format!("cd {} && {damage}", Release::files())).succeeds();
        download(&dir, &release, "acme/poolguard").refuses(reason);
        assert!(!asks_for_a_build(&dir));
        assert_eq!(dir.sh("find temp -type f").stdout, "");
    }
}

#[test]
fn a_build_is_saved_before_the_check_can_fail() {
    let action = Dir::new().using("peers").sh("conftest parse $PROJECT/action.yml").succeeds().json();
    let steps = action["runs"]["steps"].as_array().unwrap();
    let position = |id: &str| steps.iter().position(|step| step["id"] == id).unwrap();
    assert!(["restore", "build", "save", "check"].map(position).is_sorted());
    assert_eq!(steps[position("save")]["with"], steps[position("restore")]["with"]);
}

/// A pull request that empties `web`, while its base has since emptied `db`. `work` is to be the runner's checkout.
fn pull_request_that_shrinks() -> Dir {
    let dir = Dir::new().using("peers");
    write_steps(&dir);
    dir.write("web.yaml", pool("web", 9)).write("db.yaml", pool("db", 5)).branch_off();
    dir.write("web.yaml", pool("web", 0)).commit().commit();
    dir.git("switch --quiet main").write("db.yaml", pool("db", 0)).commit();
    dir.git("switch --quiet --create merge").git("merge --quiet --no-edit work");
    dir
}

/// Runs the steps `base` and `check` in `work`.
fn compare(dir: &Dir, paths: &str) -> Run {
    dir.write("output", "").sh(&format!(
        "export PATHS={paths} BRANCH=main COMMIT=$(git rev-parse work) GITHUB_WORKSPACE=$PWD/work GITHUB_OUTPUT=../output \
         GITHUB_STEP_SUMMARY=../summary GIT_CEILING_DIRECTORIES=$PWD; cd work && bash -eo pipefail ../base.sh \
         && BASE=$(sed s/^revision=// ../output) bash -eo pipefail ../check.sh"
    ))
}

#[test]
fn a_pull_request_is_compared_with_its_base_however_it_is_checked_out() {
    let dir = pull_request_that_shrinks();
    for options in ["--branch merge --depth 1", "--branch merge", "--branch work --depth 1", "--branch work"] {
        dir.sh(&format!("rm -rf work && git clone --quiet {options} file://$PWD work")).succeeds();
        compare(&dir, ".").succeeds().says(NINE_TO_NONE).says("1 pool changes");
    }
    dir.sh("cd work && cp $PROJECT/docs/example/* .").succeeds();
    compare(&dir, "$PWD/work/plan.json").exits(1).says("7 nodes → 2").omits("::warning title=poolguard");
    dir.sh("cd work && PATHS=web.yaml BASE=none GITHUB_STEP_SUMMARY=../summary bash -e ../check.sh")
        .succeeds()
        .omits(NINE_TO_NONE);
}

#[test]
fn a_base_that_is_not_at_hand_is_never_passed_over_in_silence() {
    let dir = pull_request_that_shrinks();
    dir.sh("git clone --quiet --branch merge --depth 1 file://$PWD work && git -C work remote set-url origin ../gone")
        .succeeds();
    compare(&dir, ".").refuses("the pull request's base could not be fetched");
    compare(&dir, "$PWD/web.yaml").succeeds().says("Nothing is compared").says("a path is outside the checkout");
    dir.sh("rm -rf work/.git").succeeds();
    compare(&dir, ".").succeeds().says("Nothing is compared").says("no checkout");
}

#[test]
fn the_actions_script_checks_paths_as_text() {
    let dir = Dir::with_plan().using("peers");
    write_steps(&dir);
    dir.sh("cp plan.json '$(touch oops) a.json'").succeeds();
    let variables =
        "PATHS='plan.json\n$(touch oops) a.json\n' POLICIES= FAIL_ON= SARIF=r.sarif GITHUB_STEP_SUMMARY=summary";
    dir.sh(&format!("{variables} bash -e check.sh"))
        .exits(1)
        .says("::error title=autoscaler-reverted")
        .says("checked 2 inputs");
    assert!(dir.read("summary").contains("7 → 2") && dir.path("r.sarif").exists() && !dir.path("oops").exists());
}

#[test]
fn the_action_compares_and_renders() {
    let dir = Dir::new().using("peers").using("renderers");
    write_steps(&dir);
    for (version, replicas) in [("old one", 9), ("new", 0)] {
        dir.write(format!("{version}/kustomization.yaml"), "{namePrefix: east-, resources: [web.yaml]}");
        dir.write(format!("{version}/web.yaml"), pool("web", replicas));
    }
    dir.write("a dump.json", dump(&[("east-web", 7)]));
    let step = |variables| dir.sh(&format!("PATHS=new GITHUB_STEP_SUMMARY=summary {variables} bash -e check.sh"));
    step("BASE='old one' RENDER=true").says("east-web").says(NINE_TO_NONE);
    step("BASE='old one' RENDER=true LIVE='a dump.json\n'").says("7 nodes → 0");
    step("RENDER=yes").refuses("true or false");
}

/// Pull request 7 of `acme/infra`. It takes the tokens `workflow`, `personal` and, only to read, `fork`.
struct PullRequest {
    address: String,
    comments: Arc<Mutex<Vec<Value>>>,
}

impl PullRequest {
    fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let (address, comments) = (listener.local_addr().unwrap().to_string(), Arc::<Mutex<Vec<Value>>>::default());
        let shared = Arc::clone(&comments);
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                serve(stream, &mut shared.lock().unwrap());
            }
        });
        Self { address, comments }
    }

    /// Runs both steps as a runner does, and returns the second.
    fn push(&self, dir: &Dir, variables: &str) -> Run {
        let runner = format!(
            "export GITHUB_API_URL=http://{} GITHUB_REPOSITORY=acme/infra GITHUB_OUTPUT=output \\
             GITHUB_STEP_SUMMARY=summary RUNNER_TEMP=$PWD PULL=7 COMMIT=c0ffee1 COMMENT=true PATHS=plan.json \\
             TOKEN=workflow {variables}",
            self.address
        );
        dir.write("output", "").sh(&format!("{runner}; bash -eo pipefail check.sh"));
        dir.sh(&format!("{runner}; REPORT=$(sed s/^report=// output) bash -eo pipefail comment.sh")).succeeds()
    }

    fn bodies(&self) -> Vec<String> {
        self.comments.lock().unwrap().iter().map(|comment| comment["body"].as_str().unwrap().into()).collect()
    }
}

fn serve(mut stream: TcpStream, comments: &mut Vec<Value>) {
    let mut reader = BufReader::new(&stream);
    let head: Vec<_> = reader.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
    let header = |start| head.iter().find_map(|line| line.strip_prefix(start));
    let mut body = vec![0; header("Content-Length: ").map_or(0, |length| length.parse().unwrap())];
    reader.read_exact(&mut body).unwrap();
    let body = serde_json::from_slice::<Value>(&body).unwrap_or_default()["body"].clone();
    let (request, token) = (head[0].trim_end_matches(" HTTP/1.1"), header("Authorization: Bearer "));
    let author = match token {
        Some("workflow") => Some(json!({"login": "github-actions[bot]", "type": "Bot"})),
        Some("personal") => Some(json!({"login": "deployer", "type": "User"})),
        _ => None,
    };
    let number_after = |start| request.strip_prefix(start).map(|number: &str| number.parse::<usize>().unwrap());
    let reply = if let Some(page) = number_after("GET /repos/acme/infra/issues/7/comments?per_page=100&page=") {
        Some(json!(comments.chunks(100).nth(page - 1).unwrap_or_default()))
    } else if request == "GET /user" {
        author.filter(|author| author["type"] == "User")
    } else if author.is_none() {
        None
    } else if let Some(id) = number_after("PATCH /repos/acme/infra/issues/comments/") {
        comments[id]["body"] = body;
        Some(json!({}))
    } else {
        assert_eq!(request, "POST /repos/acme/infra/issues/7/comments");
        comments.push(json!({"id": comments.len(), "user": author, "body": body}));
        Some(json!({}))
    };
    let status = if reply.is_some() { 200 } else { 403 };
    write!(stream, "HTTP/1.1 {status} Mock\r\nConnection: close\r\n\r\n{}", json!(reply)).unwrap();
}

#[test]
fn the_action_keeps_one_comment_up_to_date() {
    let (dir, pull) = (Dir::with_plan().using("peers"), PullRequest::start());
    write_steps(&dir);
    pull.push(&dir, "").omits("::warning");
    let [first] = pull.bodies().try_into().unwrap();
    assert!(first.contains(&dir.read("summary")) && first.contains("failed") && first.contains("c0ffee1"), "{first}");

    // A page of copies that a person made comes before the Action's own.
    let copy = |id| json!({"id": id, "user": {"login": "someone", "type": "User"}, "body": first});
    *pull.comments.lock().unwrap() = (0..100).map(copy).collect();
    pull.push(&dir, "");
    pull.push(&dir, "FAIL_ON=never");
    let bodies = pull.bodies();
    assert_eq!((bodies.len(), &bodies[0]), (101, &first));
    assert!(bodies[100].contains("poolguard passed"), "{}", bodies[100]);

    pull.push(&dir, "RENDER=yes");
    assert!(pull.bodies()[100].contains("poolguard did not run"));
    for (variables, count) in [("KEY='east -->'", 102), ("TOKEN=personal", 103)] {
        pull.push(&dir, variables);
        pull.push(&dir, variables);
        assert_eq!(pull.bodies().len(), count);
    }
}

#[test]
fn a_token_that_cannot_comment_gives_a_warning() {
    let (dir, pull) = (Dir::with_plan().using("peers"), PullRequest::start());
    write_steps(&dir);
    pull.push(&dir, "TOKEN=fork").says("::warning title=poolguard::The comment was not updated");
    assert!(pull.bodies().is_empty());
    dir.sh("COMMENT=yes bash -e check.sh").refuses("comment must be true or false");
}
