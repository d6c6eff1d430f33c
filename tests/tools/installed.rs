//! Reaching the real tools, which `tests/setup` installs on first use.

use std::net::TcpListener;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;

use crate::support::daemon::{Daemon, wait_for};
use crate::support::{Dir, Run, project};

/// Installs a set of tools if need be, and returns its `bin` directory.
pub fn tools(set: &str) -> PathBuf {
    Run::of(Command::new(project("tests/setup")).arg(set)).succeeds().stdout.trim().into()
}

impl Dir {
    /// Puts a set of tools on `PATH`.
    pub fn using(mut self, set: &str) -> Self {
        self.programs.push(tools(set));
        self
    }

    /// Runs a script of `tests/node` where its packages are installed.
    pub fn node(&self, script: &str, arguments: &str) -> Run {
        let packages = tools("node").with_file_name("node_modules");
        self.sh(&format!(
            "ln -sfn '{}' node_modules && cp $PROJECT/tests/node/{script} . && node {script} {arguments}",
            packages.display()
        ))
    }
}

pub fn free_address() -> String {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string()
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
    let program = tools("registry").join("docker-registry");
    let daemon = Daemon::start(dir, &format!("'{}' serve .registry/config", program.display()), ".registry/log");
    wait_for("the registry", || (curl(dir, &format!("http://{address}/v2/")).0 != 0).then_some(()));
    (daemon, address)
}
