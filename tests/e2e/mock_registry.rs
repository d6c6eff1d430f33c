//! A public OCI registry on loopback, with anonymous tokens. Each repository holds the stored bundle.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::{fs, thread};

use sha2::{Digest, Sha256};

use crate::support::project;

pub struct Reply {
    status: u16,
    headers: String,
    body: Box<dyn Read>,
}

impl Reply {
    /// The body ends with the connection, so its length is not announced.
    pub fn new(status: u16, body: impl Read + 'static) -> Self {
        Self { status, headers: String::new(), body: Box::new(body) }
    }

    pub fn header(mut self, line: &str) -> Self {
        self.headers += &format!("{line}\r\n");
        self
    }
}

/// Returns the address. `fault` is given the path of each request for a token or with one, and may
/// answer in the registry's place.
pub fn start(fault: impl Fn(&str) -> Option<Reply> + Send + Sync + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    let fault = Arc::new(fault);
    thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let fault = Arc::clone(&fault);
            // A client may hang up at any point.
            thread::spawn(move || serve(stream, &*fault).ok());
        }
    });
    address
}

fn serve(mut stream: TcpStream, fault: &dyn Fn(&str) -> Option<Reply>) -> io::Result<()> {
    let head: Vec<_> =
        BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let Some(path) = head.first().and_then(|line| line.split(' ').nth(1)) else { return Ok(()) };
    let has_token = head.iter().any(|line| line.eq_ignore_ascii_case("authorization: Bearer anonymous"));
    let mut reply = if has_token || path.starts_with("/token") {
        fault(path).unwrap_or_else(|| usual_reply(path))
    } else {
        let challenge =
            format!(r#"WWW-Authenticate: Bearer realm="http://{}/token",service="mock""#, stream.local_addr()?);
        Reply::new(401, io::empty()).header(&challenge)
    };
    write!(stream, "HTTP/1.1 {} Mock\r\nConnection: close\r\n{}\r\n", reply.status, reply.headers)?;
    io::copy(&mut reply.body, &mut stream).map(drop)
}

fn usual_reply(path: &str) -> Reply {
    if path.starts_with("/token") {
        return Reply::new(200, &br#"{"token": "anonymous"}"#[..]);
    }
    for name in ["v1/oci-manifest.json", "bundle-v1.tar.gz", "bundle-v1.tar.gz.minisig"] {
        let bytes = fs::read(project("tests/stored").join(name)).unwrap();
        let is_tagged = name.ends_with(".json") && path.ends_with("/manifests/1");
        if is_tagged || path.ends_with(&hex::encode(Sha256::digest(&bytes))) {
            return Reply::new(200, io::Cursor::new(bytes));
        }
    }
    Reply::new(404, io::empty())
}

/// The end of the path of the last blob that a pull asks for.
pub fn signature_hash() -> String {
    hex::encode(Sha256::digest(include_bytes!("../stored/bundle-v1.tar.gz.minisig")))
}
