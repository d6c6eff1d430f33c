//! Certificates, which are read again as they are renewed.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::server::WebPkiClientVerifier;
use rustls::{RootCertStore, ServerConfig};
use tokio_rustls::TlsAcceptor;

use crate::output;

const READ_AGAIN_AFTER: Duration = Duration::from_secs(60);

pub struct TlsFiles {
    certificate: PathBuf,
    key: PathBuf,
    client_authority: Option<PathBuf>,
}

fn certificates(file: &Path) -> Result<Vec<CertificateDer<'static>>> {
    CertificateDer::pem_file_iter(file).and_then(Iterator::collect).with_context(|| file.display().to_string())
}

impl TlsFiles {
    pub fn new(
        certificate: &Option<PathBuf>,
        key: &Option<PathBuf>,
        client_authority: &Option<PathBuf>,
    ) -> Option<Self> {
        Some(Self { certificate: certificate.clone()?, key: key.clone()?, client_authority: client_authority.clone() })
    }

    #[expect(deprecated, reason = "these builders take the one provider that the crate is built with")]
    fn read(&self) -> Result<TlsAcceptor> {
        let mut verifier = WebPkiClientVerifier::no_client_auth();
        if let Some(file) = &self.client_authority {
            let mut roots = RootCertStore::empty();
            roots.add_parsable_certificates(certificates(file)?);
            verifier =
                WebPkiClientVerifier::builder(roots.into()).build().with_context(|| file.display().to_string())?;
        }
        // The parser's error may quote the key.
        let key = PrivateKeyDer::from_pem_file(&self.key)
            .ok()
            .with_context(|| format!("{}: no readable PEM key", self.key.display()))?;
        let config = ServerConfig::builder()
            .with_client_cert_verifier(verifier)
            .with_single_cert(certificates(&self.certificate)?, key);
        Ok(Arc::new(config.with_context(|| self.certificate.display().to_string())?).into())
    }
}

pub struct Tls {
    files: TlsFiles,
    acceptor: TlsAcceptor,
    read_at: Instant,
}

impl Tls {
    pub fn new(files: TlsFiles) -> Result<Self> {
        Ok(Self { acceptor: files.read()?, files, read_at: Instant::now() })
    }

    pub fn acceptor(&mut self) -> TlsAcceptor {
        if self.read_at.elapsed() > READ_AGAIN_AFTER {
            self.read_at = Instant::now();
            match self.files.read() {
                Ok(acceptor) => self.acceptor = acceptor,
                Err(error) => output::error(format!("the old certificate stays in use: {error:#}")),
            }
        }
        self.acceptor.clone()
    }
}
