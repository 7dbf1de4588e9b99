//! `-o`: a file in place of standard output.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use clap::Args;
use docmoat_supervisor::ErrorCode;
use docmoat_supervisor::internal::{OutputFormat, Result};

use super::input::is_standard_input;

#[derive(Args)]
pub struct Destination {
    /// Write to this file in place of standard output. A name that ends in .json or .txt chooses that format
    #[arg(short, long, value_name = "FILE", conflicts_with = "out_dir")]
    output: Option<PathBuf>,
}

impl Destination {
    pub fn format(&self) -> Option<OutputFormat> {
        match self.output.as_ref()?.extension()?.to_ascii_lowercase().to_str()? {
            "json" => Some(OutputFormat::Json),
            "txt" => Some(OutputFormat::Text),
            _ => None,
        }
    }

    /// The file is touched only once `work` is done, so a reading that fails leaves it as it was.
    pub fn fill(&self, inputs: &[PathBuf], out: &mut dyn Write, work: impl FnOnce(&mut dyn Write) -> Result) -> Result {
        let Some(path) = self.output.as_deref().filter(|&path| path != Path::new("-")) else { return work(out) };
        if inputs.iter().any(|input| is_same_file(input, path)) {
            return Err(
                ErrorCode::BadRequest.error("The output would replace the document.", "Name another file with -o.")
            );
        }
        let failed = |error: io::Error| {
            ErrorCode::Io.error(format!("{path:?} cannot be written: {error}."), "Check -o and the room on its disk.")
        };
        // Drafting beside a new file shows a wrong folder before the work. One that exists may be a device.
        let folder = if path.exists() { std::env::temp_dir() } else { Path::new(".").join(path).with_file_name("") };
        let mut draft = tempfile::tempfile_in(folder).map_err(failed)?;
        let outcome = work(&mut draft);
        // Of many files each fails alone, and has then written nothing.
        let is_many = inputs.len() > 1 || inputs.iter().any(|input| input.is_dir());
        if outcome.is_ok() || is_many && draft.stream_position().map_err(failed)? > 0 {
            draft.rewind().and_then(|()| io::copy(&mut draft, &mut File::create(path)?)).map_err(failed)?;
        }
        outcome
    }
}

pub fn is_same_file(input: &Path, output: &Path) -> bool {
    let input = if is_standard_input(input) { Path::new("/dev/stdin") } else { input };
    let identity = |path: &Path| path.metadata().ok().filter(|it| it.is_file()).map(|it| (it.dev(), it.ino()));
    identity(input).is_some_and(|input| identity(output) == Some(input))
}
