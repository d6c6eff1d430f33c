//! `poolguard serve` under `wrk`, which shares the machine with it.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread::{self, sleep};
use std::time::Duration;

use serde_json::json;
use tempfile::TempDir;

use crate::inputs::{plan, write};
use crate::{BINARY, median, milliseconds};

const SECONDS: usize = 60;
const SPIN: &str =
    "package spin\nr := numbers.range(1, 2000)\nforever if { some a in r; some b in r; some c in r; a + b + c < 0 }";

pub struct Server(Child, String);

impl Server {
    pub fn start(folder: &Path, options: &[&str]) -> Self {
        let mut command = Command::new(BINARY);
        let mut child = command
            .args(["serve", "--addr", "127.0.0.1:0"])
            .args(options)
            .current_dir(folder)
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let mut log = BufReader::new(child.stderr.take().unwrap()).lines();
        let address = log.find_map(|line| Some(line.ok()?.split_once("http://")?.1.to_owned())).unwrap();
        thread::spawn(move || log.count());
        Self(child, address)
    }

    pub fn request(&self, method_and_path: &str, body: &str) -> String {
        let (mut stream, mut answer) = (TcpStream::connect(&self.1).unwrap(), String::new());
        write!(stream, "{method_and_path} HTTP/1.0\r\nContent-Length: {}\r\n\r\n{body}", body.len()).unwrap();
        stream.read_to_string(&mut answer).unwrap();
        answer
    }

    fn resident_mib(&self) -> usize {
        let status = fs::read_to_string(format!("/proc/{}/status", self.0.id())).unwrap();
        status.split_once("VmRSS:").unwrap().1.split_whitespace().next().unwrap().parse::<usize>().unwrap() >> 10
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

pub fn run() {
    let scratch = TempDir::new().unwrap();
    let (folder, allow) = (scratch.path(), "/v1/data/poolguard/allow");
    let scaling = json!({"minSize": 1, "maxSize": 10, "desiredSize": 3});
    let spec = json!({"forProvider": {"region": "eu-west-1", "clusterName": "tidal", "scalingConfig": scaling}});
    let pool = json!({"input": {"apiVersion": "eks.aws.upbound.io/v1beta2", "kind": "NodeGroup", "metadata": {"name": "web"}, "spec": spec}});
    write(&folder.join("post.lua"), format!("wrk.method = 'POST'\nwrk.body = '{pool}'"));

    let server = Server::start(folder, &[]);
    let mut wrk = Command::new("wrk");
    wrk.args([
        "-t1",
        "-c16",
        &format!("-d{SECONDS}"),
        "--latency",
        "-s",
        "post.lua",
        &format!("http://{}{allow}", server.1),
    ]);
    let mut load = wrk.current_dir(folder).spawn().expect("wrk is not installed");
    let reload_and_weigh = |_| {
        Command::new("sh").args(["-c", &format!("kill -HUP {}", server.0.id())]).status().unwrap();
        sleep(Duration::from_secs(1));
        server.resident_mib()
    };
    let resident: Vec<_> = (0..SECONDS).map(reload_and_weigh).collect();
    load.wait().unwrap();
    println!("resident MiB, every 10 s: {:?}", resident.iter().skip(9).step_by(10).collect::<Vec<_>>());
    server
        .request("GET /metrics", "")
        .lines()
        .filter(|line| line.contains("_total{"))
        .for_each(|line| println!("{line}"));
    let plan = json!({"input": plan(folder, 2000, 40, 0)}).to_string();
    let check = |_| milliseconds(|| assert!(server.request(&format!("POST {allow}"), &plan).ends_with("false}")));
    println!("a plan of 2,000 resources: {:.0} ms", median((0..11).map(check).collect()));

    write(&folder.join("spin.rego"), SPIN);
    let server = Server::start(folder, &["--policy", "spin.rego"]);
    thread::scope(|scope| {
        let spinning =
            [(); 4].map(|()| scope.spawn(|| server.request("POST /v1/data/spin/forever", &pool.to_string())));
        let mut slowest = 0.0;
        while !spinning.iter().any(|request| request.is_finished()) {
            slowest = milliseconds(|| assert!(server.request("GET /health", "").ends_with("{}"))).max(slowest);
            sleep(Duration::from_millis(100));
        }
        spinning.into_iter().for_each(|request| assert!(request.join().unwrap().contains("time limit")));
        println!("the slowest /health while four policies spin to their deadline: {slowest:.1} ms");
    });
}
