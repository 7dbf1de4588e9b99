//! Gathers the models in a hidden folder, proves them there, and only then moves them into place.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use clap::Args;
use docmoat_supervisor::internal::Result;
use docmoat_supervisor::{Error, ErrorCode, OcrModels, Reader, Settings};

use super::hub::Hub;
use super::pins::Pins;

/// It lies within the models' folder, so that moving out of it is one rename. Its files are too deep to be found.
const STAGE: &str = ".staged";

#[derive(Args)]
pub struct Install {
    /// A JSON file that pins other models than the built-in ones
    #[arg(long, value_name = "FILE")]
    pins: Option<PathBuf>,
}

impl Install {
    /// `settings` are those of the workers that prove the models.
    pub fn run(&self, named: Option<PathBuf>, mut settings: Settings, out: &mut dyn Write) -> Result {
        let (folder, pins) = (super::folder(named)?, Pins::load(self.pins.as_deref())?);
        let unwritable = |error: io::Error| {
            let hint = "Name a folder that you may write to with --ocr-models, and see that it has room.";
            ErrorCode::Io.error(format!("{folder:?} cannot be written: {error}."), hint)
        };
        let wanted = ["det", "rec"].into_iter().map(|name| Ok((name, pins.get(name)?)));
        let wanted = wanted.collect::<Result<Vec<_>>>()?;
        let (stage, hub, mut fetched) = (Stage::new(&folder).map_err(unwritable)?, Hub::from_environment(), Vec::new());
        for &(name, model) in &wanted {
            if model.is_in(&folder.join(name)) {
                stage.link(name).map_err(unwritable)?;
                continue;
            }
            for (file_name, file) in model.files() {
                stage.write(name, file_name, &hub.fetch(model, file_name, file)?).map_err(unwritable)?;
            }
            fetched.push(name);
        }
        settings.ocr_models = Some(OcrModels::load(&stage.path)?);
        Reader::idle(settings, None, None).report(&[])?.error.map_or(Ok(()), Err)?;
        fetched.iter().try_for_each(|name| stage.publish(name)).map_err(unwritable)?;
        for (name, model) in wanted {
            let state = if fetched.contains(&name) { "Installed" } else { "Already there:" };
            writeln!(out, "{state} {}", model.repository).map_err(Error::cannot_write)?;
        }
        writeln!(out, "The models in {} read their samples in the sandbox.", folder.display())
            .map_err(Error::cannot_write)
    }
}

struct Stage<'a> {
    folder: &'a Path,
    path: PathBuf,
    /// Keeps another installation waiting.
    _lock: File,
}

impl<'a> Stage<'a> {
    fn new(folder: &'a Path) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        let (lock, path) = (File::open(folder)?, folder.join(STAGE));
        lock.lock()?;
        // An installation that was killed leaves its stage behind.
        let _ = fs::remove_dir_all(&path);
        fs::create_dir(&path).map(|()| Self { folder, path, _lock: lock })
    }

    /// Lets a model that is in place take part in the proof.
    fn link(&self, model: &str) -> io::Result<()> {
        symlink(Path::new("..").join(model), self.path.join(model))
    }

    fn write(&self, model: &str, name: &str, bytes: &[u8]) -> io::Result<()> {
        fs::create_dir_all(self.path.join(model))?;
        let mut file = File::create(self.path.join(model).join(name))?;
        file.write_all(bytes).and_then(|()| file.sync_all())
    }

    fn publish(&self, model: &str) -> io::Result<()> {
        let place = self.folder.join(model);
        if place.exists() {
            fs::rename(&place, self.path.join(format!("replaced-{model}")))?;
        }
        fs::rename(self.path.join(model), place)
    }
}

impl Drop for Stage<'_> {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.path);
    }
}
