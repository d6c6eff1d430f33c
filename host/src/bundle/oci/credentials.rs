//! A registry's credentials, as `docker login` stores them.

use std::path::PathBuf;
use std::{env, fs};

use docker_credential::{CredentialRetrievalError, DockerCredential};
use oci_client::secrets::RegistryAuth;
use serde_json::Value;

use super::failure::Failure;

/// Registries that issue identity tokens take them as the password of this user.
const TOKEN_USER: &str = "00000000-0000-0000-0000-000000000000";

pub fn for_registry(registry: &str) -> Result<RegistryAuth, Failure> {
    use CredentialRetrievalError::{ConfigReadError, HelperFailure, NoCredentialConfigured};
    let Some(mut settings) = docker_settings() else { return Ok(RegistryAuth::Anonymous) };
    remove_empty_settings(&mut settings);
    let server = if registry == "docker.io" { "https://index.docker.io/v1/" } else { registry };
    match docker_credential::get_credential_from_reader(settings.to_string().as_bytes(), server) {
        Ok(DockerCredential::UsernamePassword(user, password)) if user.is_empty() && password.is_empty() => {
            Ok(RegistryAuth::Anonymous)
        }
        Ok(DockerCredential::UsernamePassword(user, password)) => Ok(RegistryAuth::Basic(user, password)),
        Ok(DockerCredential::IdentityToken(token)) => Ok(RegistryAuth::Basic(TOKEN_USER.into(), token)),
        // A helper also fails when it merely has no entry.
        Err(ConfigReadError | NoCredentialConfigured | HelperFailure { .. }) => Ok(RegistryAuth::Anonymous),
        Err(_) => Err(Failure::UnusableCredentials),
    }
}

fn docker_settings() -> Option<Value> {
    let directory = match env::var_os("DOCKER_CONFIG") {
        Some(directory) if !directory.is_empty() => PathBuf::from(directory),
        _ => env::home_dir()?.join(".docker"),
    };
    serde_json::from_slice(&fs::read(directory.join("config.json")).ok()?).ok()
}

/// Docker takes an empty `credsStore`, `auth` or `identitytoken` as not set.
fn remove_empty_settings(settings: &mut Value) {
    if let Value::Object(entries) = settings {
        entries.retain(|_, value| value.as_str() != Some(""));
        entries.values_mut().for_each(remove_empty_settings);
    }
}
