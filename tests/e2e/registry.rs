//! Pulls from a registry that is busy or misbehaves, and from a machine that is oddly set up.

use std::io::{self, Read};
use std::process::Stdio;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Barrier};

use crate::mock_registry::{self, Reply};
use crate::support::{Dir, Run};

const THROTTLED: &[u8] = br#"{"errors": [{"code": "TOOMANYREQUESTS", "message": "SECRET"}]}"#;

fn check_command(address: &str, repository: &str) -> String {
    format!("poolguard check plan.json --no-builtin --plain-http --policy oci://{address}/{repository}:1")
}

fn check(dir: &Dir, address: &str) -> Run {
    dir.sh(&check_command(address, "acme"))
}

#[track_caller]
fn assert_pulled(run: Run) {
    run.exits(1).says("error[main.deny]: too large");
}

/// Checks with a registry that gives `reply` the first `times` that a path holds `part`. Also returns
/// how often such a path was asked for.
fn check_with_fault(
    part: &'static str,
    times: usize,
    reply: impl Fn() -> Reply + Send + Sync + 'static,
) -> (Run, usize) {
    let requests = Arc::new(AtomicUsize::new(0));
    let counter = Arc::clone(&requests);
    let address = mock_registry::start(move |path| {
        (path.contains(part) && counter.fetch_add(1, Ordering::SeqCst) < times).then(&reply)
    });
    (check(&Dir::with_plan(), &address), requests.load(Ordering::SeqCst))
}

#[test]
fn a_busy_registry_or_token_service_is_tried_again() {
    for part in ["/token", "/manifests/", "/blobs/"] {
        assert_pulled(check_with_fault(part, 1, || Reply::new(429, THROTTLED)).0);
        assert_pulled(check_with_fault(part, 1, || Reply::new(503, io::empty())).0);
    }
    assert_pulled(check_with_fault("/manifests/", 1, || Reply::new(429, THROTTLED).header("Retry-After: 1")).0);
}

#[test]
fn retries_end_and_say_that_the_registry_is_busy() {
    for (part, retry_after, attempts) in [("/token", 0, 3), ("/manifests/", 0, 3), ("/manifests/", 3600, 1)] {
        let reply = move || Reply::new(429, THROTTLED).header(&format!("Retry-After: {retry_after}"));
        let (run, requests) = check_with_fault(part, usize::MAX, reply);
        run.refuses("the registry is busy, and answered with status 429").omits("docker login").omits("SECRET");
        assert_eq!(requests, attempts, "{part}");
    }
}

#[test]
fn a_refusal_is_not_tried_again() {
    let unknown = br#"{"errors": [{"code": "MANIFEST_UNKNOWN", "message": "SECRET"}]}"#;
    for (part, status, cause) in
        [("/token", 401, "run `docker login 127.0.0.1:"), ("/manifests/", 404, "with an error: ManifestUnknown")]
    {
        let (run, requests) = check_with_fault(part, usize::MAX, move || Reply::new(status, &unknown[..]));
        run.refuses(cause).omits("SECRET");
        assert_eq!(requests, 1, "{part}");
    }
}

/// Counts the bytes that the client takes.
struct Spaces(Arc<AtomicUsize>);

impl Read for Spaces {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.fetch_add(buffer.len(), Ordering::SeqCst);
        io::repeat(b' ').read(buffer)
    }
}

#[test]
fn no_huge_answer_is_read_whole() {
    let too_large = "the registry's answer is larger than the limit of 4 MiB";
    for (part, status, cause) in [
        ("/manifests/", 200, too_large),
        ("/manifests/", 404, too_large),
        ("/token", 200, too_large),
        ("/blobs/", 200, "do not match their digest"),
    ] {
        let sent = Arc::new(AtomicUsize::new(0));
        let counter = Arc::clone(&sent);
        let reply = move || Reply::new(status, Spaces(Arc::clone(&counter)).take(600 << 20));
        check_with_fault(part, 1, reply).0.refuses(cause).says("/acme:1");
        // The sockets' buffers take some more than the limit.
        assert!(sent.load(Ordering::SeqCst) < 100 << 20, "{part}");
    }
}

#[test]
fn a_manifest_must_have_the_digest_that_the_registry_announces() {
    let manifest = &include_bytes!("../stored/v1/oci-manifest.json")[..];
    let reply = move || Reply::new(200, manifest).header(&format!("Docker-Content-Digest: sha256:{:064}", 0));
    check_with_fault("/manifests/", 1, reply).0.refuses("do not match their digest");
}

#[test]
fn racing_runs_keep_every_pin_and_leave_no_other_file() {
    const RUNS: usize = 8;
    const OLD_PINS: usize = 5000;
    // All runs get their last blob together, and so reach the lock file together.
    let (signature, together) = (mock_registry::signature_hash(), Barrier::new(RUNS));
    let address = mock_registry::start(move |path| {
        if path.ends_with(&signature) {
            together.wait();
        }
        None
    });
    // A long file takes long to rewrite, which makes the runs overlap.
    let pin = |at| format!("'oci://registry.example/old-{at}:1' = 'sha256:{at:064}'\n");
    let dir = Dir::with_plan();
    dir.write("poolguard.lock", format!("version = 1\n[bundles]\n{}", (0..OLD_PINS).map(pin).collect::<String>()));
    let start = |run| {
        let mut command = dir.command(&check_command(&address, &format!("bundle-{run}")));
        command.env("POOLGUARD_CACHE", dir.path(format!(".cache/{run}"))).stdout(Stdio::null()).spawn().unwrap()
    };
    let runs: Vec<_> = (0..RUNS).map(start).collect();
    for mut run in runs {
        assert_eq!(run.wait().unwrap().code(), Some(1));
    }
    assert_eq!(dir.read("poolguard.lock").matches("sha256:").count(), OLD_PINS + RUNS);
    assert_eq!(dir.sh("LC_ALL=C ls -A").stdout, ".cache\nmain.tf\nplan.json\npoolguard.lock\nproviders.tf\n");
}

#[test]
fn dockers_empty_settings_allow_a_public_pull() {
    let address = mock_registry::start(|_| None);
    let check_with = |settings: &str| {
        check(Dir::with_plan().write(".docker/config.json", settings.replace("HOST", &address)), &address)
    };
    for settings in [
        "",
        r#"{"credsStore": ""}"#,
        r#"{"credHelpers": {"HOST": ""}}"#,
        r#"{"auths": {"HOST": {}}}"#,
        r#"{"auths": {"HOST": {"auth": "", "identitytoken": ""}}, "credsStore": ""}"#,
    ] {
        assert_pulled(check_with(settings));
    }
    check_with(r#"{"auths": {"HOST": {"auth": "SECRET!"}}}"#).refuses("could not be used").omits("SECRET");
}

#[test]
#[cfg(target_os = "linux")]
fn only_tls_needs_ca_certificates_and_their_lack_is_named() {
    let (dir, command) = (Dir::with_plan(), check_command(&mock_registry::start(|_| None), "acme"));
    dir.write("none/certificates.pem", "");
    let without_certificates =
        |command: &str| dir.sh(&format!("SSL_CERT_FILE=none/certificates.pem SSL_CERT_DIR=none {command}"));
    without_certificates(&command.replace("--plain-http", "")).refuses("this system has no CA certificates");
    assert_pulled(without_certificates(&command));
}
