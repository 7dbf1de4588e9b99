//! Which files of the hub make each model, down to their checksums.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use docmoat_supervisor::ErrorCode;
use docmoat_supervisor::internal::Result;
use serde::Deserialize;
use sha2::{Digest, Sha256};

const BUILT_IN: &str = include_str!("pins.json");
pub const MODEL_FILE: &str = "inference.onnx";

/// By the name of each model's folder.
#[derive(Deserialize)]
pub struct Pins(BTreeMap<String, Model>);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Model {
    pub repository: String,
    pub revision: String,
    pub onnx: File,
    /// The list of characters, unless the model has it inside.
    yml: Option<File>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct File {
    pub bytes: u64,
    sha256: String,
}

impl Pins {
    /// Those in `file`, or else the built-in ones.
    pub fn load(file: Option<&Path>) -> Result<Self> {
        let text = file.map_or(Ok(BUILT_IN.into()), fs::read_to_string).map_err(|error| error.to_string());
        text.and_then(|text| serde_json::from_str(&text).map_err(|error| error.to_string())).map_err(|why| {
            let hint = "Give --pins a JSON file as the manual's page on pictures describes, or leave it out.";
            ErrorCode::BadRequest.error(format!("The pins cannot be read: {why}."), hint)
        })
    }

    pub fn get(&self, name: &str) -> Result<&Model> {
        self.0.get(name).ok_or_else(|| {
            ErrorCode::BadRequest.error(format!("The pins have no model `{name}`."), "Add it, or leave out --pins.")
        })
    }
}

impl Model {
    /// With the names that the makers give them.
    pub fn files(&self) -> impl Iterator<Item = (&'static str, &File)> {
        [(MODEL_FILE, &self.onnx)].into_iter().chain(self.yml.iter().map(|file| ("inference.yml", file)))
    }

    pub fn is_in(&self, folder: &Path) -> bool {
        self.files().all(|(name, file)| file.is_at(&folder.join(name)))
    }
}

impl File {
    pub fn matches(&self, bytes: &[u8]) -> bool {
        let digest: String = Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect();
        digest.eq_ignore_ascii_case(&self.sha256)
    }

    pub fn is_at(&self, path: &Path) -> bool {
        path.metadata().is_ok_and(|file| file.len() == self.bytes) && fs::read(path).is_ok_and(|it| self.matches(&it))
    }
}
