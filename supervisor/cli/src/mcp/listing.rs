//! The latest documents beneath the roots, told by their names alone.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::path::{Path, PathBuf};

use docmoat_protocol::Format;
use docmoat_supervisor::internal::{FENCE_CLOSE, FENCE_OPEN};
use nix::dir::Dir;
use nix::fcntl::{AtFlags, OFlag};
use nix::sys::stat::{Mode, SFlag, fstatat};
use serde_json::{Value, json};

use super::roots::{Root, Roots, beneath, is_secret, kind};
use crate::caps::{MOST_LEVELS, MOST_LISTED, MOST_VISITED};

/// Extensions that are not a format's own name.
const OTHER_EXTENSIONS: &[&str] = &[
    "docm", "dotx", "dotm", "dot", "xlsm", "xltx", "xltm", "xlt", "pptm", "ppsx", "ppsm", "potx", "potm", "pps", "pot",
    "ott", "ots", "otp", "htm", "xhtml", "mht", "mhtml", "md", "log", "text", "tab", "json", "xml", "jpg", "tif",
    "heif", "gz", "tgz", "bz2", "tbz2", "txz", "dat",
];

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Found {
    modified: (i64, i64),
    path: String,
    extension: String,
    bytes: i64,
}

#[derive(Default)]
struct Listing {
    /// The oldest on top, ready to go.
    latest: BinaryHeap<Reverse<Found>>,
    most: usize,
    documents: usize,
    others: usize,
    visited: usize,
    is_too_deep: bool,
}

/// The paths of the latest documents, and how many there are in all.
pub fn latest(roots: &Roots, most: usize) -> (Vec<String>, usize) {
    let listing = Listing::of(roots, most);
    (listing.latest.into_sorted_vec().into_iter().map(|found| found.0.path).collect(), listing.documents)
}

/// A file's name is a stranger's words too. As JSON with these escapes it is exact, on one line, and no markup.
pub fn inert(value: &Value) -> String {
    let escaped = |sign: char| match sign {
        '[' | ']' | '<' | '\u{7F}'..='\u{9F}' | '\u{2028}'..='\u{202E}' => format!("\\u{:04x}", u32::from(sign)),
        _ => sign.into(),
    };
    value.to_string().chars().map(escaped).collect()
}

pub fn list(roots: &Roots) -> String {
    let Listing { latest, documents, others, visited, is_too_deep, .. } = Listing::of(roots, MOST_LISTED);
    let line = |Reverse(found): Reverse<Found>| {
        inert(&json!({ "name": found.path, "type": found.extension, "size": found.bytes }))
    };
    let mut lines = vec![format!("[[{} of {documents} documents, the latest first]]", latest.len()), FENCE_OPEN.into()];
    lines.extend(latest.into_sorted_vec().into_iter().map(line));
    lines.push(FENCE_CLOSE.into());
    let left_out = documents.saturating_sub(MOST_LISTED);
    let remarks = [
        (left_out > 0, format!("{left_out} more, older documents were left out. read_document takes their paths too")),
        (others > 0, format!("{others} files whose names are not a document's were left out")),
        (visited > MOST_VISITED, format!("The search stopped after {MOST_VISITED} entries, so more may be left out")),
        (is_too_deep, format!("Folders more than {MOST_LEVELS} levels down were left out")),
    ];
    lines.extend(remarks.into_iter().filter(|(applies, _)| *applies).map(|(_, remark)| format!("[[{remark}]]")));
    lines.join("\n")
}

impl Listing {
    fn of(roots: &Roots, most: usize) -> Self {
        let mut listing = Self { most, ..Self::default() };
        for root in &roots.0 {
            // With several roots a relative path could mean two files.
            listing.walk(root, if roots.0.len() > 1 { &root.path } else { Path::new("") });
        }
        listing
    }

    fn walk(&mut self, root: &Root, shown_as: &Path) {
        let mut folders = VecDeque::from([PathBuf::new()]);
        while let Some(folder) = folders.pop_front() {
            if folder.components().count() > MOST_LEVELS {
                self.is_too_deep = true;
                return;
            }
            let Ok(handle) = beneath(&root.folder, &Path::new(".").join(&folder), OFlag::O_PATH) else { continue };
            let Ok(entries) = Dir::openat(&handle, ".", OFlag::O_CLOEXEC, Mode::empty()) else { continue };
            for entry in entries.into_iter().map_while(Result::ok) {
                self.visited += 1;
                if self.visited > MOST_VISITED {
                    return;
                }
                let Some(name) = entry.file_name().to_str().ok().filter(|name| !is_secret(name)) else { continue };
                let Ok(status) = fstatat(&handle, name, AtFlags::AT_SYMLINK_NOFOLLOW) else { continue };
                let path = folder.join(name);
                if kind(&status) == SFlag::S_IFDIR {
                    folders.push_back(path);
                } else if kind(&status) == SFlag::S_IFREG && status.st_nlink == 1 {
                    self.add(&shown_as.join(path), (status.st_mtime, status.st_mtime_nsec), status.st_size);
                }
            }
        }
    }

    fn add(&mut self, path: &Path, modified: (i64, i64), bytes: i64) {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        if !(OTHER_EXTENSIONS.contains(&&*extension) || Format::ALL.iter().any(|format| format.name() == extension)) {
            self.others += 1;
            return;
        }
        self.documents += 1;
        self.latest.push(Reverse(Found { modified, path: path.to_string_lossy().into_owned(), extension, bytes }));
        if self.latest.len() > self.most {
            self.latest.pop();
        }
    }
}
