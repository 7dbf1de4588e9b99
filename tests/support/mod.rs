//! Runs the real executable, for both test programs.
#![allow(dead_code, reason = "each test program uses its own part of this")]

pub mod documents;
pub mod server;
pub mod wire;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

pub const EXECUTABLE: &str = env!("CARGO_BIN_EXE_docmoat");

pub fn docmoat() -> Command {
    let mut command = Command::new(EXECUTABLE);
    command.env_clear();
    command
}

/// The Rust API's defaults, but for any models that whoever runs the tests has installed.
pub fn settings() -> docmoat_supervisor::Settings {
    let mut settings = docmoat_supervisor::Settings::new(EXECUTABLE);
    settings.ocr_models = None;
    settings
}

pub fn fixture_path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures").join(name)
}

pub fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(fixture_path(name)).unwrap()
}

pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {}{}", self.stdout, self.stderr))
    }
}

/// Runs `command` with `document` on standard input.
pub fn feed(command: &mut Command, document: &[u8]) -> Run {
    keep_as_fuzz_seed(document);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let output = std::thread::scope(|scope| {
        scope.spawn(move || stdin.write_all(document));
        child.wait_with_output().unwrap()
    });
    Run {
        status: output.status.code().unwrap_or(-1),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}

/// With `FUZZ_SEEDS` set to a folder, every small document that a test reads is kept there.
fn keep_as_fuzz_seed(document: &[u8]) {
    if let Some(folder) = std::env::var_os("FUZZ_SEEDS").filter(|_| document.len() <= 64 << 10) {
        let mut hasher = DefaultHasher::new();
        document.hash(&mut hasher);
        std::fs::create_dir_all(&folder).unwrap();
        std::fs::write(Path::new(&folder).join(format!("{:016x}", hasher.finish())), document).unwrap();
    }
}

/// `docmoat COMMAND - ARGS...`
pub fn run(command: &str, document: &[u8], args: &[&str]) -> Run {
    feed(docmoat().args([command, "-"]).args(args), document)
}

/// The JSON reading of `document`, or its error.
pub fn read(document: &[u8], args: &[&str]) -> Value {
    run("read", document, &[&["--format", "json"], args].concat()).json()
}

pub fn read_with_password(document: &[u8], password: &str) -> Value {
    feed(docmoat().args(["read", "-", "--format", "json"]).env("DOCMOAT_PASSWORD", password), document).json()
}

pub fn info(document: &[u8]) -> Value {
    run("info", document, &["--format", "json"]).json()
}

/// The content as Markdown, without header or notes.
pub fn markdown(document: &[u8]) -> String {
    let run = run("read", document, &["--bare"]);
    assert_eq!(run.status, 0, "{}", run.stderr);
    run.stdout
}

pub fn sections(reading: &Value) -> &Vec<Value> {
    assert!(reading["error"].is_null(), "{reading}");
    reading["sections"].as_array().unwrap()
}

pub fn blocks(reading: &Value) -> Vec<&Value> {
    sections(reading).iter().flat_map(|section| section["blocks"].as_array().unwrap()).collect()
}

/// Only a figure can have none.
pub fn texts(reading: &Value) -> Vec<&str> {
    blocks(reading).iter().map(|block| block["text"].as_str().unwrap()).filter(|text| !text.is_empty()).collect()
}

pub fn anchors(reading: &Value) -> Vec<&str> {
    blocks(reading).iter().map(|block| block["anchor"].as_str().unwrap()).collect()
}

pub fn statuses(reading: &Value) -> Vec<&str> {
    sections(reading).iter().map(|section| section["status"].as_str().unwrap()).collect()
}

pub fn limitations(reading: &Value) -> Vec<&str> {
    reading["limitations"].as_array().unwrap().iter().map(|limitation| limitation["code"].as_str().unwrap()).collect()
}

pub fn error_code(reading: &Value) -> &str {
    reading["error"]["code"].as_str().unwrap_or_else(|| panic!("no error in {reading}"))
}

/// A ZIP archive of these entries, deflated.
pub fn zip<N: AsRef<str>, B: AsRef<[u8]>>(entries: &[(N, B)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        archive.start_file(name.as_ref(), zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes.as_ref()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// A file that is removed when this is dropped.
pub fn file_with(bytes: impl AsRef<[u8]>) -> tempfile::NamedTempFile {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(bytes.as_ref()).unwrap();
    file
}

/// A folder of these files, which is removed when this is dropped.
pub fn folder_with(files: &[(&str, &[u8])]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }
    folder
}

/// Each block as the values of those of `keys` that it has, parted by ` · `.
pub fn described(reading: &Value, keys: &[&str]) -> Vec<String> {
    let word = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let values = |block: &Value| keys.iter().filter_map(|key| block.get(key)).map(word).collect::<Vec<_>>().join(" · ");
    blocks(reading).into_iter().map(values).collect()
}
