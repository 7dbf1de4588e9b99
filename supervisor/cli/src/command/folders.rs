//! Finds the files beneath the folders that a command names.

use std::path::{Path, PathBuf};

use docmoat_supervisor::ErrorCode;
use docmoat_supervisor::internal::Result;
use walkdir::{DirEntry, WalkDir};

pub struct Found {
    pub path: PathBuf,
    /// The folders between the one that was named and the file.
    pub within: PathBuf,
}

/// In the order of their names. Links, names that start with a dot, Office's lock files and `out_dir` are passed over.
pub fn expand(named: &[PathBuf], out_dir: Option<&Path>) -> Result<Vec<Found>> {
    let (out_dir, mut all) = (out_dir.and_then(|folder| folder.canonicalize().ok()), Vec::new());
    let is_wanted = |entry: &DirEntry| {
        let is_output =
            || entry.file_type().is_dir() && out_dir.is_some() && entry.path().canonicalize().ok() == out_dir;
        let name = entry.file_name().as_encoded_bytes();
        entry.depth() == 0 || !(name.starts_with(b".") || name.starts_with(b"~$") || is_output())
    };
    for root in named {
        if !root.is_dir() {
            all.push(Found { path: root.clone(), within: PathBuf::new() });
            continue;
        }
        for entry in WalkDir::new(root).sort_by_file_name().into_iter().filter_entry(is_wanted) {
            let path = match entry {
                Ok(entry) if entry.file_type().is_file() => entry.into_path(),
                Ok(_) => continue,
                // It then fails as a file that cannot be read, and stops no other.
                Err(error) => error.path().unwrap_or(root).into(),
            };
            let within =
                path.parent().and_then(|parent| parent.strip_prefix(root).ok()).unwrap_or(Path::new("")).into();
            all.push(Found { path, within });
        }
    }
    if all.is_empty() {
        Err(ErrorCode::Io.error("The folder holds no file to read.", "Check the path."))
    } else {
        Ok(all)
    }
}
