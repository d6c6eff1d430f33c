//! `poolguard serve`: OPA's Data API and a Kubernetes admission webhook, on one engine.

mod data_api;
mod footprint;
mod listener;
mod records;
mod service;
mod tls;
mod webhook;

use std::fs;
use std::net::{SocketAddr, ToSocketAddrs};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use clap::Args;
use poolguard::Engine;
use tokio::sync::watch;
use tokio::task::JoinSet;

use crate::options::{EngineOptions, judging_engine};
use crate::output;
use listener::Listener;
use records::Records;
use service::Service;
use tls::TlsFiles;

#[derive(Args)]
pub struct Serve {
    /// Where the Data API listens; beyond loopback it needs a token or --tls-client-ca
    #[arg(long, value_name = "HOST:PORT", default_value = "127.0.0.1:8181", value_parser = resolve)]
    addr: SocketAddr,
    /// A file with the bearer token that clients must send [default: the value of POOLGUARD_TOKEN]
    #[arg(long, value_name = "FILE")]
    token_file: Option<PathBuf>,
    /// The Data API's PEM certificate chain
    #[arg(long, value_name = "FILE", requires = "tls_key")]
    tls_cert: Option<PathBuf>,
    /// The Data API's PEM private key
    #[arg(long, value_name = "FILE", requires = "tls_cert")]
    tls_key: Option<PathBuf>,
    /// Admit only clients with a certificate from this PEM authority
    #[arg(long, value_name = "FILE", requires = "tls_cert")]
    tls_client_ca: Option<PathBuf>,
    /// Where the admission webhook listens
    #[arg(long, value_name = "HOST:PORT", value_parser = resolve, requires_all = ["webhook_cert", "webhook_key"])]
    webhook_addr: Option<SocketAddr>,
    /// The webhook's PEM certificate chain
    #[arg(long, value_name = "FILE", requires = "webhook_addr")]
    webhook_cert: Option<PathBuf>,
    /// The webhook's PEM private key
    #[arg(long, value_name = "FILE", requires = "webhook_addr")]
    webhook_key: Option<PathBuf>,
    /// Append a JSON line for each decision to this file; - is standard output
    #[arg(long, value_name = "FILE")]
    decision_log: Option<PathBuf>,
    /// The largest request to the Data API, after gzip
    #[arg(long, value_name = "MIB", default_value_t = 256, value_parser = clap::value_parser!(u32).range(1..=1024))]
    max_body_mib: u32,
    /// How many checks run at once on each listener
    #[arg(long, value_name = "N", default_value_t = 16, value_parser = clap::value_parser!(u32).range(1..=256))]
    max_checks: u32,
    #[command(flatten)]
    engine: EngineOptions,
}

fn resolve(written: &str) -> Result<SocketAddr> {
    let written = if written.starts_with(':') { format!("0.0.0.0{written}") } else { written.into() };
    written.to_socket_addrs()?.next().context("it has no address")
}

fn load(options: &EngineOptions) -> Result<Arc<Engine>> {
    let mut config = options.config()?;
    config.allow_idle_rego = true;
    let engine = if config.policies.is_empty() { judging_engine(config)? } else { Engine::new(config)? };
    engine.notices().iter().for_each(|notice| output::remark("note", notice));
    Ok(Arc::new(engine))
}

impl Serve {
    pub fn run(self) -> Result<()> {
        let token = self.token()?;
        let is_guarded = self.addr.ip().is_loopback() || token.is_some() || self.tls_client_ca.is_some();
        ensure!(
            is_guarded,
            "{} is not loopback, so it needs `--token-file`, POOLGUARD_TOKEN or `--tls-client-ca`",
            self.addr
        );
        let engine = load(&self.engine)?;
        let runtime = tokio::runtime::Runtime::new()?;
        let served = runtime.block_on(self.serve(engine, token));
        // A check whose client has gone may still be running.
        runtime.shutdown_background();
        served
    }

    fn token(&self) -> Result<Option<String>> {
        let read = |file: &PathBuf| fs::read(file).with_context(|| file.display().to_string());
        let from_file =
            self.token_file.as_ref().map(read).transpose()?.map(|bytes| encoding_rs::UTF_8.decode(&bytes).0.into());
        let token = from_file.or_else(|| std::env::var("POOLGUARD_TOKEN").ok()).map(|token| token.trim().to_owned());
        ensure!(token.as_ref().is_none_or(|token| !token.is_empty()), "the bearer token is empty");
        Ok(token)
    }

    async fn serve(self, engine: Arc<Engine>, token: Option<String>) -> Result<()> {
        let records = Arc::new(Records::new(self.decision_log.as_deref())?);
        let (engines, engine) = watch::channel(engine);
        let service = |max_body_mib| Service::new(engine.clone(), Arc::clone(&records), max_body_mib, self.max_checks);
        let mut signals = Signals::new()?;
        let (stop, stopping) = watch::channel(());
        let mut listeners = JoinSet::new();
        let tls = TlsFiles::new(&self.tls_cert, &self.tls_key, &self.tls_client_ca);
        let listener = Listener::bind("data API", self.addr, tls).await?;
        listeners.spawn(listener.serve(data_api::router(service(self.max_body_mib), token), stopping.clone()));
        if let Some(address) = self.webhook_addr {
            let listener =
                Listener::bind("webhook", address, TlsFiles::new(&self.webhook_cert, &self.webhook_key, &None)).await?;
            listeners.spawn(listener.serve(webhook::router(service(webhook::MAX_BODY_MIB)), stopping));
        }
        while signals.asks_to_reload().await {
            let options = self.engine.clone();
            let loaded =
                tokio::task::spawn_blocking(move || load(&options)).await.unwrap_or_else(|panic| Err(panic.into()));
            records.reloaded(loaded.is_ok());
            match loaded.map(|engine| engines.send_replace(engine)) {
                Ok(_) => output::remark("reloaded", "the new policies are in force"),
                Err(error) => output::error(format!("the old policies stay in force: {error:#}")),
            }
        }
        drop(stop);
        listeners.join_all().await;
        Ok(())
    }
}

#[cfg(unix)]
struct Signals([tokio::signal::unix::Signal; 3]);

#[cfg(unix)]
impl Signals {
    fn new() -> Result<Self> {
        use tokio::signal::unix::{SignalKind, signal};
        Ok(Self([signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?, signal(SignalKind::hangup())?]))
    }

    /// Waits for a signal. Any but SIGHUP asks to stop.
    async fn asks_to_reload(&mut self) -> bool {
        let [terminate, interrupt, hangup] = &mut self.0;
        tokio::select! {
            biased;
            _ = terminate.recv() => false,
            _ = interrupt.recv() => false,
            _ = hangup.recv() => true,
        }
    }
}

#[cfg(not(unix))]
struct Signals;

#[cfg(not(unix))]
impl Signals {
    fn new() -> Result<Self> {
        Ok(Self)
    }

    async fn asks_to_reload(&mut self) -> bool {
        tokio::signal::ctrl_c().await.ok();
        false
    }
}
