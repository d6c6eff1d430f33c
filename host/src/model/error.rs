//! What can keep an engine from being built, or a file from being written.

use std::io;
use std::path::{Path, PathBuf};

/// Why an input could not be read. Each format has its own type for that.
pub type Cause = Box<dyn std::error::Error + Send + Sync>;

/// A failure outside any one input. Inputs that cannot be checked are in [`Report::errors`].
///
/// [`Report::errors`]: crate::Report::errors
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read or written.
    #[error("{}: {cause}", path.display())]
    Io {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The configuration, a baseline, a data file or a lock file is wrong.
    #[error("{origin}: {message}")]
    Config {
        /// The file or option.
        origin: String,
        /// What is wrong with it.
        message: String,
    },
    /// A policy was refused, or failed to start.
    #[error("policy {policy}: {message}")]
    Policy {
        /// Its file, or its name.
        policy: String,
        /// Why.
        message: String,
    },
    /// A bundle could not be read, fetched, published or verified.
    #[error("bundle {bundle}: {message}")]
    Bundle {
        /// Its path or reference.
        bundle: String,
        /// Why.
        message: String,
    },
}

impl Error {
    pub(crate) fn io(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Io { path: path.into(), cause }
    }

    pub(crate) fn config(origin: impl ToString, message: impl ToString) -> Self {
        Self::Config { origin: origin.to_string(), message: message.to_string() }
    }

    pub(crate) fn policy(policy: impl ToString, message: impl ToString) -> Self {
        Self::Policy { policy: policy.to_string(), message: message.to_string() }
    }

    pub(crate) fn bundle(bundle: impl ToString, message: impl ToString) -> Self {
        Self::Bundle { bundle: bundle.to_string(), message: message.to_string() }
    }
}
