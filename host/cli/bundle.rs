//! `poolguard bundle`.

use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::Subcommand;
use poolguard::bundle::{self, Artifact, Bundle};
use poolguard::{Config, Engine, PolicySource};

use crate::options::{ConfigOptions, with_environment};
use crate::{author, output, rules};

const PASSWORD_VARIABLE: &str = "POOLGUARD_KEY_PASSWORD";
const DEFAULT_ARCHIVE: &str = "bundle.tar.gz";

#[derive(Subcommand)]
pub enum Command {
    /// Pack a policy directory into an archive, the same byte for byte each time
    Build {
        #[arg(default_value = ".")]
        directory: PathBuf,
        #[arg(long, short, value_name = "FILE", default_value = DEFAULT_ARCHIVE)]
        output: PathBuf,
    },
    /// Show a bundle's rules, digests and signature
    Inspect {
        /// An archive, a directory or an oci:// reference
        bundle: String,
        #[command(flatten)]
        options: ConfigOptions,
    },
    /// Make a minisign key pair; POOLGUARD_KEY_PASSWORD, if set, encrypts the secret key
    Keygen {
        #[arg(long, short, value_name = "FILE", default_value = "poolguard.key")]
        secret_key: PathBuf,
        #[arg(long, value_name = "FILE", default_value = "poolguard.pub")]
        public_key: PathBuf,
    },
    /// Write ARCHIVE.minisig
    Sign {
        archive: PathBuf,
        #[arg(long, short, alias = "key", value_name = "FILE", default_value = "poolguard.key")]
        secret_key: PathBuf,
    },
    /// Check a bundle's signature against --public-key, or the configured key
    Verify {
        /// An archive or an oci:// reference
        bundle: String,
        #[command(flatten)]
        options: ConfigOptions,
    },
    /// Publish an archive, with its signature, to an OCI registry
    #[cfg(feature = "oci")]
    Push {
        archive: PathBuf,
        /// oci://HOST/NAME:TAG
        reference: String,
        #[command(flatten)]
        options: ConfigOptions,
    },
    /// Download a bundle, with its signature
    #[cfg(feature = "oci")]
    Pull {
        /// oci://HOST/NAME:TAG
        reference: String,
        /// [default: bundle.tar.gz, or policy.wasm for a Wasm artifact]
        #[arg(long, short, value_name = "FILE")]
        output: Option<PathBuf>,
        #[command(flatten)]
        options: ConfigOptions,
    },
    /// Pin references in poolguard.lock to what they name now
    #[cfg(feature = "oci")]
    Update {
        /// [default: all that are configured or pinned]
        references: Vec<String>,
        #[command(flatten)]
        options: ConfigOptions,
    },
}

impl Command {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Build { directory, output } => {
                author::ensure_built(&directory)?;
                load_alone(Config::default(), directory.to_string_lossy().into())?;
                for file in bundle::left_out(&directory) {
                    output::remark("left out", format!("{file}: only `data.json` and `data.yaml` files are data"));
                }
                save(&Artifact::pack(&directory)?, &output)
            }
            Self::Inspect { bundle, options } => inspect(&bundle, keyed(&options)?),
            Self::Keygen { secret_key, public_key } => keygen(&secret_key, &public_key),
            Self::Sign { archive, secret_key } => {
                let mut artifact = Artifact::read(&archive)?;
                bundle::sign(&mut artifact, &secret_key, password)?;
                artifact.write(&archive)?;
                output::say(format!("wrote {}.minisig", archive.display()))
            }
            Self::Verify { bundle, options } => {
                let opened = Bundle::open(&bundle.as_str().into(), &keyed(&options)?)?;
                ensure!(opened.is_verified, "there is no key to verify {bundle} with; pass `--public-key`");
                output::say(format!("{bundle}: {}", signature(&opened)))
            }
            #[cfg(feature = "oci")]
            Self::Push { archive, reference, options } => {
                let config = keyed(&options)?;
                let is_bundle = Bundle::open(&archive.to_string_lossy().into(), &config)?.manifest.is_some();
                ensure!(
                    is_bundle && archive.is_file(),
                    "{}: push takes an archive from `poolguard bundle build`",
                    archive.display()
                );
                let digest = bundle::push(&Artifact::read(&archive)?, &reference, &config)?;
                output::say(format!("pushed {reference}@{digest}"))
            }
            #[cfg(feature = "oci")]
            Self::Pull { reference, output, options } => {
                let artifact = bundle::pull(&reference, &keyed(&options)?)?;
                save(
                    &artifact,
                    &output.unwrap_or(if artifact.is_wasm() { "policy.wasm" } else { DEFAULT_ARCHIVE }.into()),
                )
            }
            #[cfg(feature = "oci")]
            Self::Update { references, options } => {
                let pins = bundle::update(&references, &keyed(&options)?)?;
                ensure!(!pins.is_empty(), "no `oci://` reference is configured or pinned");
                pins.iter().try_for_each(|(reference, old, new)| match old {
                    Some(old) if old == new => output::say(format!("{reference}: still {new}")),
                    Some(old) => output::say(format!("{reference}: {old} -> {new}")),
                    None => output::say(format!("{reference}: pinned to {new}")),
                })
            }
        }
    }
}

/// The configuration, in which `--public-key` stands for every key.
fn keyed(options: &ConfigOptions) -> Result<Config> {
    let mut config = options.read()?;
    if options.public_key.is_some() {
        config.policies.clear();
        config.public_key.clone_from(&options.public_key);
    }
    Ok(config)
}

fn save(artifact: &Artifact, file: &Path) -> Result<()> {
    artifact.write(file)?;
    output::say(format!("wrote {} ({})", file.display(), artifact.digest()))
}

/// Loads one policy with nothing of `config` but the way to reach it.
fn load_alone(config: Config, source: PolicySource) -> Result<Engine> {
    let mut alone = with_environment(Config::default());
    (alone.policies, alone.plain_http, alone.lock_file, alone.limits) =
        (vec![source], config.plain_http, config.lock_file, config.limits);
    Ok(Engine::new(alone)?)
}

fn signature(bundle: &Bundle) -> String {
    match &bundle.signed_by {
        Some(key) if bundle.is_verified => format!("verified, signed by key {key}"),
        Some(key) => format!("signed by key {key}, not verified (no `--public-key`)"),
        None => "not signed".into(),
    }
}

fn inspect(source: &str, config: Config) -> Result<()> {
    let bundle = Bundle::open(&source.into(), &config)?;
    let engine = load_alone(config, source.into())?;
    let manifest = bundle.manifest.as_ref();
    let name = manifest.map_or(bundle.origin.clone(), |manifest| format!("{} {}", manifest.name, manifest.version));
    let digest = bundle.digest.as_deref().unwrap_or("none, as it is a directory");
    output::say(format!("bundle:    {name}\ndigest:    {digest}\nsignature: {}\n\n", signature(&bundle)))?;
    let is_named = |id| manifest.is_some_and(|manifest| manifest.rules.contains_key(id));
    rules::table(engine.rules().iter().filter(|rule| !rule.builtin || rule.locked || is_named(&rule.id)))?;
    output::say("")?;
    output::table(
        ["FILE", "BYTES", "DIGEST"],
        bundle.listing().map(|(path, size, digest)| [path.into(), size.to_string(), digest]),
    )
}

fn keygen(secret_file: &Path, public_file: &Path) -> Result<()> {
    if let Some(existing) = [secret_file, public_file].into_iter().find(|file| file.exists()) {
        bail!("{} exists, and a key is never overwritten", existing.display());
    }
    let (secret, public) =
        bundle::generate_keys(std::env::var(PASSWORD_VARIABLE).ok().filter(|password| !password.is_empty()))?;
    let mut private = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut private, 0o600);
    for (mut options, file, key) in [(private, secret_file, &secret), (File::options(), public_file, &public)] {
        let created = options.write(true).create_new(true).open(file);
        created.and_then(|mut file| file.write_all(key.as_bytes())).with_context(|| file.display().to_string())?;
    }
    output::say(format!("wrote {}, which stays secret, and {}", secret_file.display(), public_file.display()))?;
    output::say(format!("public_key = \"{}\"", public.lines().last().unwrap_or_default()))
}

fn password() -> Option<String> {
    let ask = || io::stdin().is_terminal().then(|| rpassword::prompt_password("The key's password: ").ok()).flatten();
    std::env::var(PASSWORD_VARIABLE).ok().or_else(ask)
}
