//! Finds OCR's model files and holds their bytes. Only a worker looks inside them.

use std::fs::File;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::{fmt, io};

use bytes::Bytes;

use crate::caps::LARGEST_MODEL_BYTES;
use crate::error::{Error, Result};

/// Beside the makers' recognition model, this lists its characters. Other copies have the list inside.
const SETTINGS_EXTENSION: &str = "yml";
const SAMPLES: u64 = 16;
const SAMPLE_BYTES: usize = 2 << 10;

/// PaddlePaddle's PP-OCR detection and recognition models. Clones share the bytes.
#[derive(Clone)]
pub struct OcrModels {
    folder: PathBuf,
    /// Most documents need no OCR, and take less time than reading these files would.
    contents: Arc<OnceLock<Result<Contents>>>,
    fingerprint: Arc<OnceLock<Result<u32>>>,
}

pub(crate) struct Contents {
    /// In the order in which a worker takes them.
    pub parts: Vec<Bytes>,
    /// Those that have a recognition model of their own.
    pub scripts: Vec<&'static str>,
}

impl OcrModels {
    /// Reads the one `.onnx` file that has `det` in its name and the one that has `rec`. Each may instead be in a
    /// folder of such a name within `folder`, as the makers ship them. One that is named `arabic`, `cyrillic`,
    /// `devanagari` or `korean` adds that script.
    pub fn load(folder: impl AsRef<Path>) -> Result<Self> {
        let models = Self::unread(folder.as_ref());
        models.contents()?;
        Ok(models)
    }

    fn unread(folder: &Path) -> Self {
        Self { folder: folder.into(), contents: Arc::default(), fingerprint: Arc::default() }
    }

    /// The first call reads the files.
    pub(crate) fn contents(&self) -> Result<&Contents> {
        // So that both are of the same files.
        self.fingerprint()?;
        self.contents.get_or_init(|| Contents::read(&Self::list(&self.folder)?)).as_ref().map_err(Error::clone)
    }

    /// Goes into the parser version, since other models read differently.
    pub(crate) fn fingerprint(&self) -> Result<u32> {
        let of_folder = || {
            let mut checksum = flate2::Crc::new();
            for (_, model) in Self::list(&self.folder)? {
                let settings = Some(model.with_extension(SETTINGS_EXTENSION)).filter(|path| path.exists());
                for path in [model].into_iter().chain(settings) {
                    sample(&path, &mut checksum).map_err(|error| unreadable(&path, &error))?;
                }
            }
            Ok(checksum.sum())
        };
        self.fingerprint.get_or_init(of_folder).clone()
    }
}

/// The operator chose the file, and other weights differ all through, so its size and a few places tell it apart.
fn sample(path: &Path, checksum: &mut flate2::Crc) -> io::Result<()> {
    let (size, mut part) = (path.metadata()?.len(), [0; SAMPLE_BYTES]);
    checksum.update(&size.to_le_bytes());
    // Opening a pipe would wait for a writer.
    let Some(file) = (size > 0).then(|| File::open(path)).transpose()? else { return Ok(()) };
    for index in 0..SAMPLES {
        let length = file.read_at(&mut part, size / SAMPLES * index)?;
        checksum.update(&part[..length]);
    }
    Ok(())
}

fn unreadable(path: &Path, why: &dyn fmt::Display) -> Error {
    Error::no_models(&format!("The OCR model {path:?} cannot be read: {why}."))
}

#[doc(hidden)]
impl OcrModels {
    /// The names of the models that there must be, and of those that there may be.
    pub const GENERAL: [&str; 2] = ["det", "rec"];
    pub const SCRIPTS: [&str; 4] = ["arabic", "cyrillic", "devanagari", "korean"];

    /// Where `docmoat models install` puts them, by the XDG Base Directory Specification.
    pub fn data_folder() -> Option<PathBuf> {
        let variable = |name| std::env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
        let data = variable("XDG_DATA_HOME").or_else(|| Some(variable("HOME")?.join(".local/share")))?;
        Some(data.join("docmoat/models"))
    }

    pub fn installed() -> Option<Self> {
        let is_whole = |folder: &PathBuf| Self::GENERAL.iter().all(|name| folder.join(name).is_dir());
        Self::data_folder().filter(is_whole).map(|folder| Self::unread(&folder))
    }

    /// As `load`, but the files are only looked for until they are needed.
    pub fn find(folder: &Path) -> Result<Self> {
        Self::list(folder).map(|_| Self::unread(folder))
    }

    /// Each model's name and its file in `folder`, in the order in which a worker takes them.
    pub fn list(folder: &Path) -> Result<Vec<(&'static str, PathBuf)>> {
        let inner = entries(folder)?.into_iter().flat_map(|path| entries(&path).unwrap_or_else(|_| vec![path]));
        let files: Vec<PathBuf> = inner.filter(|path| path.extension().is_some_and(|it| it == "onnx")).collect();
        let mut models = Vec::new();
        for name in Self::GENERAL.into_iter().chain(Self::SCRIPTS) {
            let is_named = |file: &&PathBuf| name_of(file.strip_prefix(folder).unwrap_or(file)) == Some(name);
            let amiss = |how_many| {
                Error::no_models(&format!(
                    "The folder of OCR models has {how_many} .onnx file with `{name}` in its name."
                ))
            };
            match files.iter().filter(is_named).collect::<Vec<_>>()[..] {
                [file] => models.push((name, file.clone())),
                [] if Self::SCRIPTS.contains(&name) => {}
                [] => return Err(amiss("no")),
                _ => return Err(amiss("more than one")),
            }
        }
        Ok(models)
    }
}

impl Contents {
    fn read(models: &[(&'static str, PathBuf)]) -> Result<Self> {
        let mut parts = Vec::new();
        for (place, (_, file)) in models.iter().enumerate() {
            parts.push(read(file)?);
            // Detection comes first, and has no settings.
            if place > 0 {
                let settings = Some(file.with_extension(SETTINGS_EXTENSION)).filter(|path| path.exists());
                parts.push(settings.map_or(Ok(Bytes::new()), |path| read(&path))?);
            }
        }
        let scripts = models.iter().skip(OcrModels::GENERAL.len()).map(|(name, _)| *name).collect();
        Ok(Self { parts, scripts })
    }
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = folder.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    entries.map_err(|error| Error::no_models(&format!("The folder of OCR models cannot be read: {error}.")))
}

/// The makers' name for a script's model has `rec` in it too, so scripts come first.
fn name_of(file: &Path) -> Option<&'static str> {
    let path = file.to_string_lossy().to_lowercase();
    let has = |name: &&str| path.split(|letter: char| !letter.is_alphabetic()).any(|word| word.starts_with(name));
    OcrModels::SCRIPTS.into_iter().chain(OcrModels::GENERAL).find(has)
}

fn read(path: &Path) -> Result<Bytes> {
    let unreadable = |why: &dyn fmt::Display| unreadable(path, why);
    match path.metadata().map_err(|error| unreadable(&error))? {
        file if !file.is_file() || file.len() > LARGEST_MODEL_BYTES => {
            Err(unreadable(&"it is no file of up to 256 MiB"))
        }
        _ => std::fs::read(path).map(Bytes::from).map_err(|error| unreadable(&error)),
    }
}

impl fmt::Debug for OcrModels {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_tuple("OcrModels").field(&self.folder).finish()
    }
}
