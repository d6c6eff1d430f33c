//! Servers on loopback that last as long as a test.

use std::fs::File;
use std::io::{Read, Write};
use std::net::TcpStream;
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
        Run::of(Command::new("sh").args(["-c", &format!("kill -{name} {}", self.0.id())])).succeeds();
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

    pub fn connect(&self) -> TcpStream {
        TcpStream::connect(self.url.trim_start_matches("http://")).unwrap()
    }

    /// The status and the body. Each of `headers` ends with CRLF.
    pub fn request(&self, method: &str, path: &str, headers: &str, body: &[u8]) -> (u16, String) {
        let (mut stream, length) = (self.connect(), body.len());
        let head = format!(
            "{method} {path} HTTP/1.1\r\nHost: x\r\nConnection: close\r\nContent-Length: {length}\r\n{headers}\r\n"
        );
        stream.write_all(&[head.as_bytes(), body].concat()).unwrap();
        read_answer(stream)
    }

    pub fn get(&self, path: &str) -> (u16, String) {
        self.request("GET", path, "", b"")
    }

    /// Asks the Data API for the value at `path`.
    pub fn ask(&self, path: &str, body: &str) -> (u16, Value) {
        let (status, answer) = self.request("POST", &format!("/v1/data/{path}"), "", body.as_bytes());
        (status, serde_json::from_str(&answer).unwrap())
    }
}

pub fn listening_url(dir: &Dir, listener: &str) -> String {
    wait_for(listener, || {
        let log = dir.read("server.log");
        assert!(!log.contains("error: "), "{log}");
        Some(log.split_once(&format!("{listener}: listening on "))?.1.split_once('\n')?.0.into())
    })
}

/// The status and the body of the last answer on a connection.
pub fn read_answer(mut stream: TcpStream) -> (u16, String) {
    let mut answer = String::new();
    stream.read_to_string(&mut answer).unwrap();
    let (head, body) = answer.split_once("\r\n\r\n").unwrap();
    (head.split(' ').nth(1).unwrap().parse().unwrap(), body.into())
}
