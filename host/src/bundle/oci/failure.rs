//! Why a request to a registry failed, and whether to try it again.

use std::error::Error;
use std::io;
use std::time::Duration;

use oci_client::errors::{OciDistributionError, OciEnvelope, OciErrorCode};

/// A run does not wait for a registry that asks for a longer pause.
const LONGEST_PAUSE: Duration = Duration::from_secs(10);

/// What a registry says is never repeated, since it could echo credentials.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("the registry is busy, and answered with status {status}; try again later")]
    Busy { status: u16, retry_after: Option<Duration> },
    #[error("the registry refused access; run `docker login {0}`")]
    Refused(String),
    #[error("the registry answered with an error: {0}")]
    Codes(String),
    #[error("the registry answered with status {0}")]
    Status(u16),
    #[error("the registry could not be reached: {0}")]
    Unreachable(String),
    #[error("the registry could not be reached over TLS; if it has no TLS, pass `--plain-http`")]
    NoTls,
    #[error("this system has no CA certificates; install `ca-certificates`, or name a file of them in `SSL_CERT_FILE`")]
    NoCertificates,
    #[error("Docker's stored credentials for this registry, or their helper, could not be used")]
    UnusableCredentials,
    #[error("the registry's answer is larger than the limit of {} MiB", .0 >> 20)]
    TooLarge(usize),
    #[error("the registry sent bytes that do not match their digest")]
    WrongDigest,
    #[error("the registry's answer does not follow the OCI distribution specification")]
    Malformed,
    #[error("it timed out")]
    TimedOut,
    #[error("the registry client failed: {0}")]
    Client(#[from] io::Error),
}

impl Failure {
    /// How long to wait before another attempt, if one may succeed.
    pub fn pause(&self, usual: Duration) -> Option<Duration> {
        match self {
            Self::Busy { retry_after: Some(asked), .. } if *asked > LONGEST_PAUSE => None,
            Self::Busy { retry_after: Some(asked), .. } => Some(usual.max(*asked)),
            Self::Busy { .. } | Self::Unreachable(_) => Some(usual),
            _ => None,
        }
    }

    pub fn of_status(status: u16, retry_after: Option<Duration>, registry: &str) -> Self {
        match status {
            429 | 500.. => Self::Busy { status, retry_after },
            401 | 403 => Self::Refused(registry.into()),
            _ => Self::Status(status),
        }
    }

    pub fn of_envelope(envelope: &OciEnvelope) -> Self {
        let mut codes = Vec::new();
        for error in &envelope.errors {
            match &error.code {
                OciErrorCode::Toomanyrequests => return Self::Busy { status: 429, retry_after: None },
                OciErrorCode::Other(_) => codes.push("Other".into()),
                known => codes.push(format!("{known:?}")),
            }
        }
        Self::Codes(codes.join(", "))
    }

    pub fn of_push(error: OciDistributionError, registry: &str) -> Self {
        use OciDistributionError::{
            AuthenticationFailure, RegistryError, RequestError, ServerError, UnauthorizedError,
        };
        match error {
            AuthenticationFailure(_) | UnauthorizedError { .. } => Self::Refused(registry.into()),
            ServerError { code, .. } => Self::of_status(code, None, registry),
            RegistryError { envelope, .. } => Self::of_envelope(&envelope),
            RequestError(error) => error.into(),
            _ => Self::Malformed,
        }
    }
}

impl From<reqwest::Error> for Failure {
    fn from(error: reqwest::Error) -> Self {
        // The outer error names the URL, which may be a signed one.
        let Some(cause) = error.source().map(root_cause) else {
            return Self::Unreachable("the request failed".into());
        };
        match cause.downcast_ref::<rustls::Error>() {
            // Loading the system's certificates is the only step of setting up TLS that can fail.
            Some(_) if error.is_builder() => Self::NoCertificates,
            Some(rustls::Error::InvalidMessage(_)) => Self::NoTls,
            _ => Self::Unreachable(cause.to_string()),
        }
    }
}

fn root_cause<'a>(error: &'a (dyn Error + 'static)) -> &'a (dyn Error + 'static) {
    // The `source` of an `io::Error` skips the error that it wraps.
    if let Some(wrapped) = error.downcast_ref::<io::Error>().and_then(io::Error::get_ref) {
        return root_cause(wrapped);
    }
    error.source().map_or(error, root_cause)
}
