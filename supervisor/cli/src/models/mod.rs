//! `docmoat models`: installs OCR's models from their makers, and lists them.

mod hub;
mod install;
mod pins;

use std::io::Write;
use std::path::PathBuf;

use bytesize::ByteSize;
use docmoat_supervisor::internal::{OutputFormat, Result};
use docmoat_supervisor::{Error, ErrorCode, OcrModels};
use serde::Serialize;
use serde_json::json;

pub use self::install::Install;
use self::pins::Pins;

#[derive(Serialize)]
struct Listed {
    name: &'static str,
    file: String,
    bytes: u64,
    /// Where it came from, if it is the file that is pinned.
    repository: Option<String>,
}

fn folder(named: Option<PathBuf>) -> Result<PathBuf> {
    named.or_else(OcrModels::data_folder).ok_or_else(|| {
        ErrorCode::BadRequest.error("There is no data folder.", "Set HOME, or name a folder with --ocr-models.")
    })
}

pub fn list(named: Option<PathBuf>, format: OutputFormat, out: &mut dyn Write) -> Result {
    let has_any = named.is_some() || OcrModels::installed().is_some();
    let (folder, pins) = (folder(named)?, Pins::load(None)?);
    let files = if has_any { OcrModels::list(&folder)? } else { Vec::new() };
    let describe = |(name, path): (&'static str, PathBuf)| Listed {
        name,
        file: path.strip_prefix(&folder).unwrap_or(&path).display().to_string(),
        bytes: path.metadata().map_or(0, |file| file.len()),
        repository: pins.get(name).ok().filter(|it| it.onnx.is_at(&path)).map(|it| it.repository.clone()),
    };
    let models: Vec<Listed> = files.into_iter().map(describe).collect();
    let folder = folder.display().to_string();
    let text = if format == OutputFormat::Json {
        format!("{}\n", json!({ "folder": folder, "models": models }))
    } else if models.is_empty() {
        format!("There are no models in {folder}. `docmoat models install` fetches them.\n")
    } else {
        let line = |Listed { name, file, bytes, repository }: Listed| {
            let source = repository.unwrap_or_else(|| format!("{file}, which is not the pinned file"));
            format!("  {name:<10} {:>9}  {source}\n", ByteSize(bytes).display().si().to_string())
        };
        format!("Models in {folder}:\n{}", models.into_iter().map(line).collect::<String>())
    };
    out.write_all(text.as_bytes()).map_err(Error::cannot_write)
}
