//! Fetches a pinned file from the model hub.

use std::io::Read;
use std::time::Duration;

use docmoat_supervisor::ErrorCode;
use docmoat_supervisor::internal::Result;
use indicatif::{ProgressBar, ProgressStyle};
use ureq::Agent;
use ureq::tls::{RootCerts, TlsConfig};

use super::pins::{File, Model};

const ENDPOINT: &str = "https://huggingface.co";
/// For a name, a connection or the next bytes. A slow download may take as long as it needs.
const PATIENCE: Duration = Duration::from_secs(30);
const BAR: &str = "{msg} {wide_bar} {bytes}/{total_bytes} {eta}";
const ELSEWHERE: &str = "HF_ENDPOINT names a mirror of the hub, and HTTPS_PROXY a proxy.";

pub struct Hub {
    agent: Agent,
    endpoint: String,
}

impl Hub {
    /// The agent reads the proxy variables itself, and trusts the system's certificates.
    pub fn from_environment() -> Self {
        let endpoint = std::env::var("HF_ENDPOINT").ok().filter(|it| !it.is_empty()).unwrap_or(ENDPOINT.into());
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(rustls_graviola::default_provider().into());
        let config = Agent::config_builder()
            .tls_config(tls.build())
            .user_agent(concat!("docmoat/", env!("CARGO_PKG_VERSION")))
            .timeout_resolve(Some(PATIENCE))
            .timeout_connect(Some(PATIENCE))
            .timeout_per_read(Some(PATIENCE));
        Self { agent: config.build().into(), endpoint: endpoint.trim_end_matches('/').into() }
    }

    /// Gives only the bytes that are pinned.
    pub fn fetch(&self, model: &Model, name: &str, file: &File) -> Result<Vec<u8>> {
        let Model { repository, revision, .. } = model;
        let failed = |why: &dyn std::fmt::Display| {
            let message = format!("{name} of {repository} could not be fetched: {why}.");
            ErrorCode::Io.error(message, format!("Check the connection and try again. {ELSEWHERE}"))
        };
        if !graviola::util::is_cpu_supported() && !self.endpoint.starts_with("http:") {
            let hint = "Install the models on a newer machine, and copy their folder here.";
            return Err(ErrorCode::Io.error("This processor lacks instructions that docmoat's TLS needs.", hint));
        }
        let request = self.agent.get(format!("{}/{repository}/resolve/{revision}/{name}", self.endpoint));
        let body = request.call().map_err(|error| failed(&error))?.into_body().into_reader();
        let style = ProgressStyle::with_template(BAR).unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = ProgressBar::new(file.bytes).with_style(style).with_message(repository.clone());
        let mut bytes = Vec::new();
        // One byte too many is enough to refuse it.
        let outcome = bar.wrap_read(body.take(file.bytes.saturating_add(1))).read_to_end(&mut bytes);
        bar.finish_and_clear();
        outcome.map_err(|error| failed(&error))?;
        if !file.matches(&bytes) {
            let message = format!("{name} of {repository} does not have its pinned checksum.");
            return Err(ErrorCode::Io.error(message, format!("Try again, or by another way. {ELSEWHERE}")));
        }
        Ok(bytes)
    }
}
