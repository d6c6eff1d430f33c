//! Talks to one repository of a registry, with timeouts, size limits and a few retries.
//!
//! Only pushes go through `oci_client`. Its pulls read an answer of any size, and hide both `Retry-After`
//! and why a token was not given.

use std::io;
use std::time::Duration;

use oci_client::Reference;
use oci_client::client::{ClientConfig, ClientProtocol, Config as OciConfig, ImageLayer};
use oci_client::manifest::{IMAGE_MANIFEST_MEDIA_TYPE, OCI_IMAGE_MEDIA_TYPE, OciDescriptor, OciImageManifest};
use oci_client::secrets::RegistryAuth;
use reqwest::header::{ACCEPT, HeaderName, RETRY_AFTER, WWW_AUTHENTICATE};
use reqwest::{RequestBuilder, Response};
use serde_json::Value;

use super::failure::Failure;
use super::{BUNDLE, BUNDLE_LAYER, SIGNATURE_LAYER, credentials};
use crate::bundle::{Artifact, digest};
use crate::config::Config;
use crate::model::pattern::Patterns;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
const SILENCE_TIMEOUT: Duration = Duration::from_secs(15);
const TRANSFER_TIMEOUT: Duration = Duration::from_secs(300);
const PAUSES_BEFORE_RETRIES: [Duration; 2] = [Duration::from_millis(200), Duration::from_millis(800)];
/// For a manifest, a token or an error. It is the size of manifest that the OCI specification asks clients to accept.
const MAX_DOCUMENT_BYTES: usize = 4 << 20;
const USER_AGENT: &str = concat!("poolguard/", env!("CARGO_PKG_VERSION"));
const CONTENT_DIGEST: HeaderName = HeaderName::from_static("docker-content-digest");

pub struct Registry {
    http: reqwest::Client,
    reference: Reference,
    credentials: RegistryAuth,
    is_plain: bool,
}

impl Registry {
    pub fn new(reference: &Reference, config: &Config) -> Result<Self, Failure> {
        // It fails only if the program has already chosen a provider.
        #[expect(deprecated, reason = "the other provider needs more than plain Rust to build on some systems")]
        rustls::crypto::ring::default_provider().install_default().ok();
        let is_plain = Patterns::new(&config.plain_http).matches(reference.registry());
        let builder = || {
            reqwest::Client::builder()
                .connect_timeout(CONNECT_TIMEOUT)
                .read_timeout(SILENCE_TIMEOUT)
                .user_agent(USER_AGENT)
        };
        let http = match builder().build().map_err(Failure::from) {
            Err(Failure::NoCertificates) if is_plain => builder().tls_certs_only([]).build()?,
            built => built?,
        };
        let credentials = if config.docker_credentials {
            credentials::for_registry(reference.registry())?
        } else {
            RegistryAuth::Anonymous
        };
        Ok(Self { http, reference: reference.clone(), credentials, is_plain })
    }

    pub fn manifest(&self) -> Result<Vec<u8>, Failure> {
        let name = self.reference.digest().or(self.reference.tag()).unwrap_or("latest");
        with_retries(async || self.pull(&format!("manifests/{name}"), MAX_DOCUMENT_BYTES).await)
    }

    /// By digest alone: a descriptor's `urls` could lead to any host.
    pub fn blob(&self, layer: &OciDescriptor) -> Result<Vec<u8>, Failure> {
        let (path, size) = (format!("blobs/{}", layer.digest), layer.size as usize);
        match with_retries(async || self.pull(&path, size).await) {
            Err(Failure::TooLarge(limit)) if limit == size => Err(Failure::WrongDigest),
            result => result,
        }
    }

    pub fn push(&self, artifact: &Artifact) -> Result<String, Failure> {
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
        let failure = |error| Failure::of_push(error, self.reference.registry());
        let client = oci_client::Client::try_from(ClientConfig {
            protocol: if self.is_plain { ClientProtocol::Http } else { ClientProtocol::Https },
            connect_timeout: Some(CONNECT_TIMEOUT),
            read_timeout: Some(SILENCE_TIMEOUT),
            use_monolithic_push: true,
            user_agent: USER_AGENT,
            ..ClientConfig::default()
        })
        .map_err(failure)?;
        with_retries(async || {
            // The client gets its own tokens, but would take a busy token service for a refusal.
            self.authorization("pull,push").await?;
            let pushed =
                client.push(&self.reference, &layers, config.clone(), &self.credentials, Some(manifest.clone()));
            pushed.await.map_err(failure)
        })?;
        Ok(digest(&self.manifest()?))
    }

    fn get(&self, path: &str) -> RequestBuilder {
        let scheme = if self.is_plain { "http" } else { "https" };
        self.http.get(format!("{scheme}://{}/v2/{path}", self.reference.resolve_registry()))
    }

    async fn pull(&self, path: &str, limit: usize) -> Result<Vec<u8>, Failure> {
        let request = self
            .get(&format!("{}/{path}", self.reference.repository()))
            .header(ACCEPT, format!("{OCI_IMAGE_MEDIA_TYPE}, {IMAGE_MANIFEST_MEDIA_TYPE}"));
        let response = authorized(request, &self.authorization("pull").await?).send().await?;
        if !response.status().is_success() {
            let failure = self.failure(&response);
            if !matches!(failure, Failure::Status(_)) {
                return Err(failure);
            }
            return match serde_json::from_slice(&read(response, MAX_DOCUMENT_BYTES).await?) {
                Ok(envelope) => Err(Failure::of_envelope(&envelope)),
                Err(_) => Err(failure),
            };
        }
        let announced = header(&response, CONTENT_DIGEST).map(String::from);
        let bytes = read(response, limit).await?;
        if announced.is_some_and(|announced| announced.starts_with("sha256:") && announced != digest(&bytes)) {
            return Err(Failure::WrongDigest);
        }
        Ok(bytes)
    }

    /// What the registry's root asks for: nothing, the password, or a token for these actions.
    async fn authorization(&self, actions: &str) -> Result<RegistryAuth, Failure> {
        let root = self.get("").send().await?;
        let Some(challenges) = header(&root, WWW_AUTHENTICATE) else {
            return match self.failure(&root) {
                busy @ Failure::Busy { .. } => Err(busy),
                _ => Ok(RegistryAuth::Anonymous),
            };
        };
        let challenges = http_auth::parse_challenges(challenges).unwrap_or_default();
        let Some(bearer) = challenges.iter().find(|challenge| challenge.scheme.eq_ignore_ascii_case("bearer")) else {
            return Ok(self.credentials.clone());
        };
        let parameter = |wanted: &str| {
            let (_, value) = bearer.params.iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted))?;
            Some(value.to_unescaped())
        };
        let mut query = vec![("scope", format!("repository:{}:{actions}", self.reference.repository()))];
        if let Some(service) = parameter("service") {
            query.push(("service", service));
        }
        let request = self.http.get(parameter("realm").ok_or(Failure::Malformed)?).query(&query);
        let response = authorized(request, &self.credentials).send().await?;
        if !response.status().is_success() {
            return Err(self.failure(&response));
        }
        let answer: Value =
            serde_json::from_slice(&read(response, MAX_DOCUMENT_BYTES).await?).map_err(|_| Failure::Malformed)?;
        let token = answer["token"].as_str().or(answer["access_token"].as_str()).ok_or(Failure::Malformed)?;
        Ok(RegistryAuth::Bearer(token.into()))
    }

    fn failure(&self, response: &Response) -> Failure {
        let seconds = header(response, RETRY_AFTER).and_then(|seconds| seconds.parse().ok());
        Failure::of_status(response.status().as_u16(), seconds.map(Duration::from_secs), self.reference.registry())
    }
}

fn authorized(request: RequestBuilder, authorization: &RegistryAuth) -> RequestBuilder {
    match authorization {
        RegistryAuth::Anonymous => request,
        RegistryAuth::Basic(user, password) => request.basic_auth(user, Some(password)),
        RegistryAuth::Bearer(token) => request.bearer_auth(token),
    }
}

fn header(response: &Response, name: HeaderName) -> Option<&str> {
    response.headers().get(name)?.to_str().ok()
}

async fn read(mut response: Response, limit: usize) -> Result<Vec<u8>, Failure> {
    let mut bytes = Vec::new();
    while let Some(chunk) = response.chunk().await? {
        if bytes.len() + chunk.len() > limit {
            return Err(Failure::TooLarge(limit));
        }
        bytes.extend_from_slice(&chunk);
    }
    Ok(bytes)
}

/// On a thread of its own, so that it also works when the caller is in an async runtime.
fn with_retries<T: Send>(request: impl AsyncFn() -> Result<T, Failure> + Sync) -> Result<T, Failure> {
    let attempt = async || tokio::time::timeout(TRANSFER_TIMEOUT, request()).await.unwrap_or(Err(Failure::TimedOut));
    let attempts = async || {
        for usual_pause in PAUSES_BEFORE_RETRIES {
            let failure = match attempt().await {
                Ok(answer) => return Ok(answer),
                Err(failure) => failure,
            };
            let Some(pause) = failure.pause(usual_pause) else { return Err(failure) };
            tokio::time::sleep(pause).await;
        }
        attempt().await
    };
    let block = || tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(attempts());
    std::thread::scope(|scope| scope.spawn(block).join()).map_err(|_| io::Error::other("it panicked"))?
}
