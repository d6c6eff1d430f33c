//! Accepts connections, and bounds how many there are and how long they may idle.

use std::net::SocketAddr;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use axum::Router;
use hyper_util::rt::{TokioExecutor, TokioIo, TokioTimer};
use hyper_util::server::conn::auto::Builder;
use hyper_util::service::TowerToHyperService;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpListener;
use tokio::sync::{Semaphore, watch};
use tokio::time::{sleep, timeout};

use super::tls::{Tls, TlsFiles};
use crate::output;

const MAX_CONNECTIONS: u32 = 1000;
/// For a TLS handshake, and for a request's head, which also ends an idle connection.
const HEAD_TIMEOUT: Duration = Duration::from_secs(10);
/// Frees the connections of clients that never read their answers.
const MAX_AGE: Duration = Duration::from_secs(600);
const DRAIN_TIMEOUT: Duration = Duration::from_secs(60);
const PAUSE_AFTER_ERROR: Duration = Duration::from_millis(50);

pub struct Listener {
    socket: TcpListener,
    tls: Option<Tls>,
}

impl Listener {
    pub async fn bind(name: &str, address: SocketAddr, tls: Option<TlsFiles>) -> Result<Self> {
        let tls = tls.map(Tls::new).transpose()?;
        let socket = TcpListener::bind(address).await.with_context(|| format!("cannot listen on {address}"))?;
        output::remark(
            name,
            format!("listening on {}://{}", if tls.is_some() { "https" } else { "http" }, socket.local_addr()?),
        );
        Ok(Self { socket, tls })
    }

    /// Serves until `stopping` closes, and then until the open requests are answered.
    pub async fn serve(mut self, router: Router, mut stopping: watch::Receiver<()>) {
        let slots = Arc::new(Semaphore::new(MAX_CONNECTIONS as usize));
        loop {
            let accept = async { (Arc::clone(&slots).acquire_owned().await, self.socket.accept().await) };
            let (slot, accepted) = tokio::select! {
                next = accept => next,
                _ = stopping.changed() => break,
            };
            let Ok((stream, _)) = accepted else {
                sleep(PAUSE_AFTER_ERROR).await;
                continue;
            };
            stream.set_nodelay(true).ok();
            let (tls, router, stopping) = (self.tls.as_mut().map(Tls::acceptor), router.clone(), stopping.clone());
            tokio::spawn(async move {
                let _slot = slot;
                let Some(tls) = tls else { return converse(stream, router, stopping).await };
                if let Ok(Ok(stream)) = timeout(HEAD_TIMEOUT, tls.accept(stream)).await {
                    converse(stream, router, stopping).await;
                }
            });
        }
        drop(self.socket);
        slots.acquire_many(MAX_CONNECTIONS).await.ok();
    }
}

async fn converse(
    stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static,
    router: Router,
    mut stopping: watch::Receiver<()>,
) {
    let mut builder = Builder::new(TokioExecutor::new()).http1_only();
    builder.http1().timer(TokioTimer::new()).header_read_timeout(HEAD_TIMEOUT);
    let mut connection = pin!(builder.serve_connection(TokioIo::new(stream), TowerToHyperService::new(router)));
    tokio::select! {
        _ = &mut connection => return,
        _ = stopping.changed() => {}
        () = sleep(MAX_AGE) => {}
    }
    connection.as_mut().graceful_shutdown();
    timeout(DRAIN_TIMEOUT, connection).await.ok();
}
