//! Talks to one repository of a registry, with timeouts and a few retries.

use std::error::Error as _;
use std::time::Duration;

use docker_credential::{CredentialRetrievalError, DockerCredential};
use futures_util::StreamExt;
use oci_client::client::{ClientConfig, ClientProtocol, Config as OciConfig, ImageLayer};
use oci_client::errors::OciDistributionError;
use oci_client::manifest::{IMAGE_MANIFEST_MEDIA_TYPE, OCI_IMAGE_MEDIA_TYPE, OciDescriptor, OciImageManifest};
use oci_client::secrets::RegistryAuth;
use oci_client::{Client, Reference};

use super::{BUNDLE, BUNDLE_LAYER, SIGNATURE_LAYER};
use crate::bundle::{Artifact, digest};
use crate::config::Config;
use crate::model::pattern::Patterns;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
const SILENCE_TIMEOUT: Duration = Duration::from_secs(15);
const TRANSFER_TIMEOUT: Duration = Duration::from_secs(300);
const PAUSES_BEFORE_RETRIES: [Duration; 2] = [Duration::from_millis(200), Duration::from_millis(800)];

pub struct Registry {
    client: Client,
    reference: Reference,
    auth: RegistryAuth,
}

fn credentials(reference: &Reference) -> Result<RegistryAuth, String> {
    use CredentialRetrievalError::{ConfigNotFound, ConfigReadError, HelperFailure, NoCredentialConfigured};
    let server = if reference.registry() == "docker.io" { "https://index.docker.io/v1/" } else { reference.registry() };
    match docker_credential::get_credential(server) {
        Ok(DockerCredential::UsernamePassword(user, password)) => Ok(RegistryAuth::Basic(user, password)),
        // Registries that issue these take them as the password of this user.
        Ok(DockerCredential::IdentityToken(token)) => {
            Ok(RegistryAuth::Basic("00000000-0000-0000-0000-000000000000".into(), token))
        }
        // A helper also fails when it merely has no entry.
        Err(ConfigNotFound | ConfigReadError | NoCredentialConfigured | HelperFailure { .. }) => {
            Ok(RegistryAuth::Anonymous)
        }
        Err(_) => Err("Docker's stored credentials for this registry, or their helper, could not be used".into()),
    }
}

impl Registry {
    pub fn new(reference: &Reference, config: &Config) -> Result<Self, String> {
        // It fails only if the program has already chosen a provider.
        #[expect(deprecated, reason = "the other provider needs more than plain Rust to build on some systems")]
        rustls::crypto::ring::default_provider().install_default().ok();
        let is_plain = Patterns::new(&config.plain_http).matches(reference.registry());
        let client = Client::try_from(ClientConfig {
            protocol: if is_plain { ClientProtocol::Http } else { ClientProtocol::Https },
            connect_timeout: Some(CONNECT_TIMEOUT),
            read_timeout: Some(SILENCE_TIMEOUT),
            use_monolithic_push: true,
            user_agent: concat!("poolguard/", env!("CARGO_PKG_VERSION")),
            ..ClientConfig::default()
        });
        let auth = if config.docker_credentials { credentials(reference)? } else { RegistryAuth::Anonymous };
        Ok(Self { client: client.map_err(|error| error.to_string())?, reference: reference.clone(), auth })
    }

    pub fn manifest(&self) -> Result<Vec<u8>, String> {
        let kinds = [OCI_IMAGE_MEDIA_TYPE, IMAGE_MANIFEST_MEDIA_TYPE];
        self.run(async || Ok(self.client.pull_manifest_raw(&self.reference, &self.auth, &kinds).await?.0.into()))
    }

    pub fn blob(&self, layer: &OciDescriptor) -> Result<Vec<u8>, String> {
        self.run(async || {
            self.client.store_auth_if_needed(self.reference.resolve_registry(), &self.auth).await;
            // By digest alone: a descriptor's `urls` could lead to any host.
            let mut stream = self.client.pull_blob_stream(&self.reference, layer.digest.as_str()).await?;
            let mut bytes = Vec::new();
            while let Some(chunk) = stream.next().await.filter(|_| bytes.len() as i64 <= layer.size) {
                bytes.extend_from_slice(&chunk?);
            }
            Ok(bytes)
        })
    }

    pub fn push(&self, artifact: &Artifact) -> Result<String, String> {
        let layer = |bytes: &Vec<u8>, kind: &str, title: &str| {
            ImageLayer::new(
                bytes.clone(),
                kind.into(),
                Some([("org.opencontainers.image.title".into(), title.into())].into()),
            )
        };
        let mut layers = vec![layer(&artifact.bytes, BUNDLE_LAYER, "bundle.tar.gz")];
        layers.extend(
            artifact.signature.iter().map(|signature| layer(signature, SIGNATURE_LAYER, "bundle.tar.gz.minisig")),
        );
        let config = OciConfig::new(&b"{}"[..], "application/vnd.oci.empty.v1+json".into(), None);
        let manifest = OciImageManifest {
            media_type: Some(OCI_IMAGE_MEDIA_TYPE.into()),
            artifact_type: Some(BUNDLE.into()),
            ..OciImageManifest::build(&layers, &config, None)
        };
        self.run(async || {
            self.client
                .push(&self.reference, &layers, config.clone(), &self.auth, Some(manifest.clone()))
                .await
                .map(drop)
        })?;
        Ok(digest(&self.manifest()?))
    }

    /// On a thread of its own, so that it also works when the caller is in an async runtime.
    fn run<T: Send>(&self, request: impl AsyncFn() -> Result<T, OciDistributionError> + Sync) -> Result<T, String> {
        let with_retries = async || {
            let mut pauses = PAUSES_BEFORE_RETRIES.into_iter();
            loop {
                let result = tokio::time::timeout(TRANSFER_TIMEOUT, request()).await.map_err(|_| "it timed out")?;
                match (result, pauses.next()) {
                    (Err(error), Some(pause)) if may_pass(&error) => tokio::time::sleep(pause).await,
                    (result, _) => return result.map_err(|error| self.explain(&error)),
                }
            }
        };
        let block = || {
            tokio::runtime::Builder::new_current_thread()
                .enable_all()
                .build()
                .map_err(|error| error.to_string())?
                .block_on(with_retries())
        };
        std::thread::scope(|scope| scope.spawn(block).join()).map_err(|_| "the registry client panicked")?
    }

    /// What a registry says is not repeated, since it could echo credentials.
    fn explain(&self, error: &OciDistributionError) -> String {
        use OciDistributionError::{
            AuthenticationFailure, ImageManifestNotFoundError, RegistryError, RequestError, ServerError,
            UnauthorizedError,
        };
        match error {
            AuthenticationFailure(_) | UnauthorizedError { .. } | ServerError { code: 401 | 403, .. } => {
                format!("the registry refused access; run `docker login {}`", self.reference.registry())
            }
            RegistryError { envelope, .. } => {
                let codes = envelope
                    .errors
                    .iter()
                    .map(|error| format!("{:?}", error.code))
                    .filter(|code| code.chars().all(char::is_alphabetic));
                format!("the registry answered with an error: {}", codes.collect::<Vec<_>>().join(", "))
            }
            ImageManifestNotFoundError(_) => "the registry has no such manifest".into(),
            ServerError { code, .. } => format!("the registry answered with status {code}"),
            RequestError(request) => {
                let cause = std::iter::successors(request.source(), |cause| (*cause).source()).last();
                let cause = cause.map_or("the request failed".into(), ToString::to_string);
                let hint =
                    if cause.contains("corrupt message") { "; if it has no TLS, pass `--plain-http`" } else { "" };
                format!("the registry could not be reached: {cause}{hint}")
            }
            OciDistributionError::DigestError(_) => "the registry sent bytes that do not match their digest".into(),
            OciDistributionError::IoError(error) => format!("the transfer broke off: {}", error.kind()),
            _ => "the registry's answer does not follow the OCI distribution specification".into(),
        }
    }
}

fn may_pass(error: &OciDistributionError) -> bool {
    use OciDistributionError::{IoError, RequestError, ServerError};
    matches!(error, RequestError(_) | IoError(_) | ServerError { code: 429 | 500.., .. })
}
