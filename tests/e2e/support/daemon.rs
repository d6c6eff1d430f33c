//! Servers on loopback that last as long as a test.

use std::fs::File;
use std::net::TcpListener;
use std::process::{Child, Command};
use std::thread::sleep;
use std::time::{Duration, Instant};

use serde_json::Value;

use super::{Dir, Run};

pub struct Daemon(Child);

impl Daemon {
    /// Its output goes to `log`.
    pub fn start(dir: &Dir, command: &str, log: &str) -> Self {
        let log = File::create(dir.path(log)).unwrap();
        Self(dir.command(&format!("exec {command}")).stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap())
    }

    pub fn signal(&self, name: &str) {
        Run::of(Command::new("bash").args(["-c", &format!("kill -{name} {}", self.0.id())])).succeeds();
    }

    pub fn exit_code(&mut self) -> Option<i32> {
        self.0.wait().unwrap().code()
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

pub fn free_address() -> String {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string()
}

#[track_caller]
pub fn wait_for<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = attempt() {
            return found;
        }
        assert!(start.elapsed() < Duration::from_secs(180), "gave up waiting for {what}");
        sleep(Duration::from_millis(50));
    }
}

/// `poolguard serve`, on ports that the system chooses.
pub struct Server {
    pub daemon: Daemon,
    pub url: String,
}

impl Server {
    pub fn start(dir: &Dir, options: &str) -> Self {
        let daemon = Daemon::start(dir, &format!("poolguard serve --addr 127.0.0.1:0 {options}"), "server.log");
        Self { daemon, url: listening_url(dir, "data API") }
    }
}

pub fn listening_url(dir: &Dir, listener: &str) -> String {
    wait_for(listener, || {
        let log = dir.read("server.log");
        assert!(!log.contains("error: "), "{log}");
        Some(log.split_once(&format!("{listener}: listening on "))?.1.split_once('\n')?.0.into())
    })
}

/// The status, which is 0 with no answer, and the body if it is JSON.
pub fn curl(dir: &Dir, arguments: &str) -> (u16, Value) {
    let run = dir.sh(&format!("curl --silent --max-time 60 --write-out '\\n%{{http_code}}' {arguments}"));
    let (body, status) = run.stdout.rsplit_once('\n').unwrap();
    (status.parse().unwrap(), serde_json::from_str(body).unwrap_or_default())
}

/// Writes `ca.pem`, and `NAME.pem` and `NAME.key` for `server` and `client`.
pub fn make_certificates(dir: &Dir) {
    let request = "openssl req -x509 -days 2 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256";
    dir.sh(&format!("{request} -subj /CN=authority -keyout ca.key -out ca.pem")).succeeds();
    for name in ["server", "client"] {
        let extensions = "-addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE";
        let issue =
            format!("-subj /CN={name}/O=system:masters -CA ca.pem -CAkey ca.key -keyout {name}.key -out {name}.pem");
        dir.sh(&format!("{request} {extensions} {issue}")).succeeds();
    }
}

/// A real OCI registry, and its address.
pub fn start_registry(dir: &Dir, more_config: &str) -> (Daemon, String) {
    let address = free_address();
    let config = format!(
        "version: 0.1\nstorage: {{filesystem: {{rootdirectory: .registry}}}}\nhttp: {{addr: '{address}'}}\n{more_config}"
    );
    dir.write(".registry/config", config);
    let program = super::tools("registry").join("docker-registry");
    let daemon = Daemon::start(dir, &format!("'{}' serve .registry/config", program.display()), ".registry/log");
    wait_for("the registry", || (curl(dir, &format!("http://{address}/v2/")).0 != 0).then_some(()));
    (daemon, address)
}
