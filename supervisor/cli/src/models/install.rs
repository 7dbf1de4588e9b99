//! Gathers the models in a hidden folder, proves them there, and only then moves them into place.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use clap::Args;
use docmoat_supervisor::internal::Result;
use docmoat_supervisor::{Error, ErrorCode, OcrModels, Reader, Settings};
use nix::sys::stat::{Mode, umask};

use super::hub::Hub;
use super::pins::{MODEL_FILE, Pins};

/// It lies within the models' folder, so that moving out of it is one rename. Its files are too deep to be found.
const STAGE: &str = ".staged";

#[derive(Args)]
pub struct Install {
    /// A script to read as well as Latin, Chinese and Japanese. Give it again, or a list with commas, for more
    #[arg(long = "script", value_name = "SCRIPT", value_parser = OcrModels::SCRIPTS, value_delimiter = ',')]
    scripts: Vec<String>,
    /// A JSON file that pins other models than the built-in ones
    #[arg(long, value_name = "FILE")]
    pins: Option<PathBuf>,
}

impl Install {
    /// `settings` are those of the workers that prove the models.
    pub fn run(&self, named: Option<PathBuf>, mut settings: Settings, out: &mut dyn Write) -> Result {
        if named.is_some() {
            // Such a folder is often for a service, which runs as another user.
            umask(Mode::S_IWGRP | Mode::S_IWOTH);
        }
        let (folder, pins) = (super::folder(named)?, Pins::load(self.pins.as_deref())?);
        let unwritable = |error: io::Error| {
            let hint = "Name a folder that you may write to with --ocr-models, and see that it has room.";
            ErrorCode::Io.error(format!("{folder:?} cannot be written: {error}."), hint)
        };
        let scripts = OcrModels::SCRIPTS.into_iter().filter(|name| self.scripts.iter().any(|it| it == name));
        let wanted = OcrModels::GENERAL.into_iter().chain(scripts).map(|name| Ok((name, pins.get(name)?)));
        let wanted = wanted.collect::<Result<Vec<_>>>()?;
        refuse_what_is_in_the_way(&folder, wanted.iter().map(|(name, _)| *name))?;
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
        Reader::idle(settings, None, None).report(&[])?.error.map_or(Ok(()), |error| Err(unproven(error)))?;
        fetched.iter().try_for_each(|name| stage.publish(name)).map_err(unwritable)?;
        for (name, model) in wanted {
            let state = if fetched.contains(&name) { "Installed" } else { "Already there:" };
            writeln!(out, "{state} {}", model.repository).map_err(Error::cannot_write)?;
        }
        writeln!(out, "The models in {} read their samples in the sandbox.", folder.display())
            .map_err(Error::cannot_write)
    }
}

/// Only a model that is laid out as these are may be replaced. Any other would be found beside them.
fn refuse_what_is_in_the_way<'a>(folder: &Path, names: impl Iterator<Item = &'a str>) -> Result {
    let models = OcrModels::list(folder).unwrap_or_default().into_iter();
    let other_models = models.filter(|(name, file)| *file != folder.join(name).join(MODEL_FILE)).map(|(_, file)| file);
    let other_files = names.map(|name| folder.join(name)).filter(|it| it.exists() && !it.join(MODEL_FILE).exists());
    other_models.chain(other_files).next().map_or(Ok(()), |path| {
        Err(ErrorCode::BadRequest.error(format!("{path:?} is in the way."), "Move it, or name an empty folder."))
    })
}

fn unproven(mut error: Error) -> Error {
    error.message.push_str(" Nothing was installed.");
    // That hint would only send the user here again.
    if error.hint == Error::no_models("").hint {
        error.hint = "Pin PP-OCR models that fit their names, or report it if the pins are the built-in ones.".into();
    }
    error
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
