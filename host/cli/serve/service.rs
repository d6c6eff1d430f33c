//! What both listeners do with a request: read its body within limits, and run a check off the event loop.

use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::Json;
use axum::body::Body;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use futures_util::StreamExt;
use poolguard::Engine;
use serde_json::json;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, watch};
use tokio::time::{timeout, timeout_at};

use super::footprint::Footprint;
use super::records::Records;

/// A body has this long to arrive, and a second more for each MiB that does.
const BODY_TIMEOUT: Duration = Duration::from_secs(10);
const QUEUE_TIMEOUT: Duration = Duration::from_secs(30);
/// How many bodies of the largest size fit in memory at once.
const BODIES: usize = 4;
/// All running checks may take this many times the largest body, which leaves room for a real plan of that size.
const CHECK_MEMORY_FACTOR: usize = 32;
const MIN_CHECK_MEMORY: usize = 128 << 20;
/// Bodies pile up behind a check that waits for memory, so it does not wait long.
const MEMORY_TIMEOUT: Duration = Duration::from_secs(5);

/// An error as OPA writes one.
pub struct Failure(pub StatusCode, pub String);

impl Failure {
    pub fn bad_request(message: impl ToString) -> Self {
        Self(StatusCode::BAD_REQUEST, message.to_string())
    }

    pub fn internal(message: impl ToString) -> Self {
        Self(StatusCode::INTERNAL_SERVER_ERROR, message.to_string())
    }

    pub fn not_found() -> Self {
        Self(StatusCode::NOT_FOUND, "no decision is at this path".into())
    }

    /// serde's own message may quote the request.
    pub fn unreadable(expected: &str, error: &serde_json::Error) -> Self {
        Self::bad_request(format!("the body is not {expected} (line {} column {})", error.line(), error.column()))
    }

    fn too_large(message: String) -> Self {
        Self(StatusCode::PAYLOAD_TOO_LARGE, message)
    }

    fn busy() -> Self {
        Self(StatusCode::SERVICE_UNAVAILABLE, "the server is at its limit; try again".into())
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let code = match self.0 {
            StatusCode::NOT_FOUND => "undefined_document",
            StatusCode::UNAUTHORIZED => "unauthorized",
            status if status.is_client_error() => "invalid_parameter",
            _ => "internal_error",
        };
        (self.0, Json(json!({"code": code, "message": self.1}))).into_response()
    }
}

pub struct Service {
    engine: watch::Receiver<Arc<Engine>>,
    pub records: Arc<Records>,
    max_body: usize,
    /// One permit for each KiB of the bodies that are held.
    body_memory: Arc<Semaphore>,
    max_check_kib: usize,
    /// One permit for each KiB that the running checks are expected to take.
    check_memory: Arc<Semaphore>,
    checks: Arc<Semaphore>,
}

impl Service {
    pub fn new(
        engine: watch::Receiver<Arc<Engine>>,
        records: Arc<Records>,
        max_body_mib: u32,
        max_checks: u32,
    ) -> Arc<Self> {
        let max_body = (max_body_mib as usize) << 20;
        let max_check_kib = (max_body * CHECK_MEMORY_FACTOR).max(MIN_CHECK_MEMORY) >> 10;
        Arc::new(Self {
            engine,
            records,
            max_body,
            body_memory: Semaphore::new((max_body >> 10) * BODIES).into(),
            max_check_kib,
            check_memory: Semaphore::new(max_check_kib).into(),
            checks: Semaphore::new(max_checks as usize).into(),
        })
    }

    /// Runs `work` on the body's text, with the engine that is in force when its turn comes.
    pub async fn run<T: Send + 'static>(
        &self,
        body: Body,
        work: impl FnOnce(&Engine, &str) -> Result<T, Failure> + Send + 'static,
    ) -> Result<T, Failure> {
        let Received { bytes, body_memory, check_kib } = self.receive(body).await?;
        let turn = wait_for(&self.checks, 1, QUEUE_TIMEOUT).await?;
        let check_memory = wait_for(&self.check_memory, check_kib, MEMORY_TIMEOUT).await?;
        let engine = Arc::clone(&self.engine.borrow());
        let check = tokio::task::spawn_blocking(move || {
            // The check goes on even if its client leaves, so it holds the permits itself.
            let _permits = (body_memory, check_memory, turn);
            work(&engine, &encoding_rs::UTF_8.decode(&bytes).0)
        });
        check.await.unwrap_or_else(|_| Err(Failure::internal("the check panicked")))
    }

    /// Reads a body, and stops as soon as it passes a limit.
    async fn receive(&self, body: Body) -> Result<Received, Failure> {
        let reserve =
            |kib: usize| Arc::clone(&self.body_memory).try_acquire_many_owned(kib as u32).map_err(|_| Failure::busy());
        let start = Instant::now();
        let deadline = |received: usize| (start + BODY_TIMEOUT + Duration::from_secs(received as u64 >> 20)).into();
        let too_slow = |_| Failure(StatusCode::REQUEST_TIMEOUT, "the body arrives too slowly".into());

        let (mut chunks, mut footprint) = (body.into_data_stream(), Footprint::default());
        let (mut bytes, mut body_memory) = (Vec::new(), reserve(0)?);
        while let Some(chunk) = timeout_at(deadline(bytes.len()), chunks.next()).await.map_err(too_slow)? {
            let chunk = chunk.map_err(|_| Failure::bad_request("the body is cut off, or is not valid gzip"))?;
            if bytes.len() + chunk.len() > self.max_body {
                return Err(Failure::too_large(format!("the body is larger than {} MiB", self.max_body >> 20)));
            }
            footprint.add(&chunk);
            if footprint.kib() > self.max_check_kib {
                let limit = self.max_check_kib >> 10;
                return Err(Failure::too_large(format!("the body has too many values to check within {limit} MiB")));
            }
            bytes.extend_from_slice(&chunk);
            body_memory.merge(reserve((bytes.len() >> 10) - body_memory.num_permits())?);
        }
        // Rego builds a tree of its own, beside the one that the other policies read.
        let trees = if self.engine.borrow().reads_documents() { 2 } else { 1 };
        Ok(Received { bytes, body_memory, check_kib: self.max_check_kib.min(footprint.kib() * trees) })
    }
}

struct Received {
    bytes: Vec<u8>,
    body_memory: OwnedSemaphorePermit,
    /// What checking it is expected to take.
    check_kib: usize,
}

async fn wait_for(pool: &Arc<Semaphore>, permits: usize, patience: Duration) -> Result<OwnedSemaphorePermit, Failure> {
    match timeout(patience, Arc::clone(pool).acquire_many_owned(permits as u32)).await {
        Ok(Ok(permit)) => Ok(permit),
        _ => Err(Failure::busy()),
    }
}
