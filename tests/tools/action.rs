//! The scripts of the GitHub Action, with a mock of GitHub's comments on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::{Value, json};

use crate::support::changes::{NINE_TO_NONE, dump, pool};
use crate::support::{Dir, Run};

/// Writes the scripts of the steps as `check.sh` and `comment.sh`.
fn write_steps(dir: &Dir) {
    let action = dir.sh("conftest parse $PROJECT/action.yml").succeeds().json();
    for id in ["check", "comment"] {
        let step = action["runs"]["steps"].as_array().unwrap().iter().find(|step| step["id"] == id).unwrap();
        dir.write(format!("{id}.sh"), step["run"].as_str().unwrap());
    }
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
