//! A release, made by the scripts of the release workflow, and a mock of GitHub on loopback that serves it.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::thread;

use crate::support::{BINARY, Dir, project};

pub const TAG: &str = concat!("v", env!("CARGO_PKG_VERSION"));

pub struct Release {
    /// It serves the folder `site`, which holds the repository `acme/poolguard`.
    pub server: String,
}

impl Release {
    /// Where its files are.
    pub fn files() -> String {
        format!("site/acme/poolguard/releases/download/{TAG}")
    }

    /// Writes its revision to `source`. `dir` has the `recipes` tools.
    pub fn publish(dir: &Dir) -> Self {
        for file in ["host/main.rs", "wit/policy.wit", "policies/dist/rego.wasm", "Cargo.lock", "README.md", "LICENSE"]
        {
            dir.write(format!("source/{file}"), file);
        }
        for file in ["Cargo.toml", ".pre-commit-hooks.yaml"] {
            fs::copy(project(file), dir.path("source").join(file)).unwrap();
        }
        // Packing the binary itself would take seconds.
        dir.write("wheel/poolguard_cli.data/scripts/poolguard", format!("#!/bin/sh\nexec '{BINARY}' \"$@\"\n"));
        dir.sh(&format!(
            "set -e; cp -R $PROJECT/packaging source; chmod +x wheel/*/scripts/*; mkdir -p {files}
             python -m zipfile --create {files}/poolguard_cli.whl wheel/*
             source/packaging/pack {files} {TAG} linux-$(uname -m); source/packaging/seal {files}",
            files = Self::files()
        ))
        .succeeds();

        let (listener, site) = (TcpListener::bind("127.0.0.1:0").unwrap(), dir.path("site"));
        let server = format!("http://{}", listener.local_addr().unwrap());
        thread::spawn(move || listener.incoming().flatten().for_each(|stream| serve(stream, &site)));
        Self { server }
    }
}

/// As GitHub does, it redirects a download to where the file is stored.
fn serve(mut stream: TcpStream, site: &Path) {
    let head: Vec<_> =
        BufReader::new(&stream).lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
    let path = head[0].split([' ', '?']).nth(1).unwrap();
    let file = site.join(path.trim_start_matches("/stored").trim_start_matches('/'));
    let (status, body) = if !file.exists() {
        ("404 Not Found".into(), Vec::new())
    } else if path.contains("/releases/") && !path.starts_with("/stored") {
        (format!("302 Found\r\nLocation: /stored{path}"), Vec::new())
    } else if let Ok(body) = fs::read(file) {
        ("200 OK".into(), body)
    } else {
        ("403 Forbidden".into(), Vec::new())
    };
    write!(stream, "HTTP/1.1 {status}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n", body.len()).unwrap();
    stream.write_all(&body).unwrap();
}
