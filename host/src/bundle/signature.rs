//! Signatures that minisign can make and verify too.

use std::io::Cursor;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use minisign::{KeyAlgorithm, KeyPair, PublicKey, SecretKey, SecretKeyBox, SignatureBox};

use super::Artifact;
use crate::config::is_written_key;
use crate::inputs::text::Text;
use crate::model::{Error, files};

/// A new secret key and its public key, as the text of their files.
pub fn generate_keys(password: Option<String>) -> Result<(String, String), Error> {
    // Every release of minisign reads Ed25519.
    let pair = match password {
        Some(password) => KeyPair::generate_encrypted_keypair(KeyAlgorithm::Ed25519, Some(password)),
        None => KeyPair::generate_unencrypted_keypair(KeyAlgorithm::Ed25519),
    };
    let boxes = pair.and_then(|pair| Ok((pair.sk.to_box(None)?.into_string(), pair.pk.to_box()?.into_string())));
    boxes.map_err(|error| Error::config("the new key", error))
}

/// Signs `artifact` with the key in `secret_key`. `password` is asked only if the key has one.
pub fn sign(
    artifact: &mut Artifact,
    secret_key: &Path,
    password: impl FnOnce() -> Option<String>,
) -> Result<(), Error> {
    let text = Text::read(secret_key).map_err(Error::io(secret_key))?;
    let fault = |message: String| Error::config(files::display(secret_key), message);
    let encoded = text.lines().nth(1).and_then(|line| BASE64_STANDARD.decode(line.trim()).ok());
    let mut key = encoded
        .and_then(|bytes| SecretKey::from_bytes(&bytes).ok())
        .ok_or_else(|| fault("not a minisign secret key".into()))?;
    if key.is_encrypted() {
        let password = password().ok_or_else(|| fault("the key needs a password".into()))?;
        key = SecretKeyBox::from(text.to_string())
            .into_secret_key(Some(password))
            .map_err(|error| fault(error.to_string()))?;
    }
    let signature = minisign::sign(None, &key, Cursor::new(&artifact.bytes), Some(&artifact.digest()), None);
    artifact.signature = Some(signature.map_err(|error| fault(error.to_string()))?.to_bytes());
    Ok(())
}

fn parse(signature: &[u8]) -> Option<SignatureBox> {
    SignatureBox::from_string(&Text::new(Path::new(""), signature.into())).ok()
}

/// The id of the signing key, as minisign prints it.
pub fn key_id(signature: &[u8]) -> String {
    parse(signature).map_or("(unreadable)".into(), |signature| {
        hex::encode_upper(signature.keynum().iter().rev().copied().collect::<Vec<_>>())
    })
}

/// Why an artifact is not taken as signed. A written key is never quoted, since it may be the secret one by mistake.
#[derive(Debug, thiserror::Error)]
pub enum Unverified {
    #[error("the key that was given is not a minisign public key")]
    BadKey,
    #[error("`{0}` is no public key, and as a file: {1}")]
    UnreadableKeyFile(String, std::io::Error),
    #[error("`{0}` is not a minisign public key")]
    BadKeyFile(String),
    #[error("a public key is configured, and it has no signature")]
    Unsigned,
    #[error("its signature is not a minisign signature")]
    BadSignature,
    #[error("its signature is by another key than the configured one")]
    OtherKey,
    #[error("its signature does not match: it was altered after it was signed")]
    Altered,
}

fn public_key(key: &str) -> Result<PublicKey, Unverified> {
    let parse = |text: &str| PublicKey::from_base64(text.trim().lines().last()?).ok();
    if is_written_key(key) {
        return parse(key).ok_or(Unverified::BadKey);
    }
    let text = Text::read(Path::new(key)).map_err(|error| Unverified::UnreadableKeyFile(key.into(), error))?;
    parse(&text).ok_or_else(|| Unverified::BadKeyFile(key.into()))
}

pub fn verify(artifact: &Artifact, key: &str) -> Result<(), Unverified> {
    let key = public_key(key)?;
    let signature = artifact.signature.as_deref().ok_or(Unverified::Unsigned)?;
    let signature = parse(signature).ok_or(Unverified::BadSignature)?;
    if signature.keynum() != key.keynum() {
        return Err(Unverified::OtherKey);
    }
    minisign::verify(&key, &signature, Cursor::new(&artifact.bytes), true, false, true).map_err(|_| Unverified::Altered)
}
