//! What each crate may link, which folders may know each other, and where `unsafe` may be.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// What the worker's crates name that the supervisor may link too. None of it knows a document format.
const SHARED: [&str; 13] = [
    "base64",
    "docmoat-protocol",
    // A gzipped HTTP body.
    "flate2",
    // The character set of a form's field, which docmoat never asks for.
    "encoding_rs",
    "itoa",
    "libc",
    "memchr",
    "nix",
    "rustc-hash",
    "serde",
    "sha2",
    "smallvec",
    "unicode-normalization",
];

/// Each crate's folder, with the crates of this project that it may link, directly or not.
const LAYERS: [(&str, &[&str]); 12] = [
    ("protocol", &[]),
    ("supervisor", &["protocol"]),
    ("supervisor/cli", &["protocol", "supervisor"]),
    ("worker/sandbox", &["protocol"]),
    ("worker/math", &["protocol"]),
    ("worker/layout", &["protocol", "math"]),
    ("worker/model", &["protocol", "math", "layout"]),
    ("worker/vision", &["protocol", "math", "layout", "model"]),
    ("worker/office", &["protocol", "math", "layout", "model", "vision"]),
    ("worker/pdf", &["protocol", "math", "layout", "model", "vision"]),
    ("worker/formats", &["protocol", "math", "layout", "model", "vision"]),
    ("worker", &["protocol", "math", "layout", "model", "vision", "office", "pdf", "formats", "sandbox"]),
];

fn package(folder: &str) -> String {
    format!("docmoat-{}", folder.rsplit('/').next().unwrap())
}

/// The names of the crates that `package` links, down to `depth`.
fn linked(package: &str, depth: u32) -> BTreeSet<String> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(ROOT).args(["tree", "--offline", "--edges", "normal,no-proc-macro", "--prefix", "none"]);
    let output = cargo.args(["--package", package, "--depth", &depth.to_string()]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().lines().filter_map(|line| Some(line.split_once(' ')?.0.into())).collect()
}

#[test]
fn each_crate_links_only_the_layers_below_it() {
    for (folder, below) in LAYERS {
        let mut own = linked(&package(folder), u32::MAX);
        own.retain(|name| name.starts_with("docmoat") && *name != package(folder));
        assert_eq!(own, below.iter().map(|name| package(name)).collect(), "{folder}");
    }
}

#[test]
fn the_rust_api_links_no_command_line_and_no_http() {
    let (api, cli) = (linked("docmoat-supervisor", u32::MAX), linked("docmoat-cli", u32::MAX));
    for name in ["clap", "hyper", "rmcp", "mio", "ureq"] {
        assert!(cli.contains(name) && !api.contains(name), "{name}");
    }
}

#[test]
fn the_supervisor_links_no_document_parser() {
    let supervisor = linked("docmoat-cli", u32::MAX);
    let folders = LAYERS.iter().map(|(folder, _)| folder).filter(|folder| folder.starts_with("worker"));
    let worker: BTreeSet<_> = folders.flat_map(|folder| linked(&package(folder), 1)).collect();
    assert!(supervisor.contains("tokio") && worker.contains("zip"));
    let both: Vec<_> = supervisor.intersection(&worker).filter(|name| !SHARED.contains(&name.as_str())).collect();
    assert!(both.is_empty(), "the supervisor links {both:?}");
}

#[test]
fn the_protocol_links_only_its_codec() {
    assert_eq!(Vec::from_iter(linked("docmoat-protocol", 1)), ["bincode", "docmoat-protocol", "serde", "serde_bytes"]);
}

#[test]
fn the_worker_links_no_runtime_and_no_server() {
    let worker = linked("docmoat-worker", u32::MAX);
    for name in ["docmoat-supervisor", "tokio", "hyper", "clap", "ureq"] {
        assert!(!worker.contains(name), "the worker links {name}");
    }
}

fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let paths = paths.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] });
    paths.filter(|path| path.extension().is_some_and(|extension| extension == "rs")).collect()
}

#[test]
fn unsafe_is_only_in_the_sandbox() {
    let is_unsafe = |path: &PathBuf| {
        let text = fs::read_to_string(path).unwrap();
        let mut code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
        code.any(|line| line.split(|it: char| !it.is_ascii_alphabetic()).any(|word| word == "unsafe"))
    };
    let root = Path::new(ROOT);
    let all = ["protocol", "supervisor", "worker", "packaging"].into_iter().flat_map(|name| sources(&root.join(name)));
    let (inside, outside): (Vec<_>, Vec<_>) =
        all.filter(is_unsafe).partition(|path| path.starts_with(root.join("worker/sandbox")));
    assert!(!inside.is_empty() && outside.is_empty(), "{outside:?}");
}

/// For each module at the top of a crate, the others that its files name.
fn imports(source: &Path) -> BTreeMap<String, BTreeSet<String>> {
    let mut all = BTreeMap::<_, BTreeSet<_>>::new();
    for path in sources(source).into_iter().filter(|path| !path.ends_with("src/lib.rs")) {
        let steps: Vec<_> = path
            .strip_prefix(source)
            .unwrap()
            .with_extension("")
            .iter()
            .map(|it| it.to_str().unwrap().to_owned())
            .collect();
        let depth = steps.len() - usize::from(path.ends_with("mod.rs"));
        let text = fs::read_to_string(&path).unwrap();
        let code =
            text.split("#[cfg(test)]").next().unwrap().lines().filter(|line| !line.trim_start().starts_with("//"));
        let code = code.collect::<String>().replace(&"super::".repeat(depth), "crate::");
        for rest in code.split("crate::").skip(1) {
            let items =
                rest.strip_prefix('{').map_or(vec![rest], |list| list.split(';').next().unwrap().split(',').collect());
            let names = items
                .into_iter()
                .map(|item| item.trim().split(|it: char| !it.is_alphanumeric() && it != '_').next().unwrap());
            all.entry(steps[0].clone()).or_default().extend(names.map(String::from).filter(|name| *name != steps[0]));
        }
    }
    all
}

#[test]
fn no_modules_of_a_crate_import_each_other_in_a_circle() {
    for (folder, _) in LAYERS {
        let mut rest = imports(&Path::new(ROOT).join(folder).join("src"));
        assert!(!rest.is_empty(), "{folder}");
        while let Some(leaf) = rest.iter().find(|(_, named)| named.iter().all(|name| !rest.contains_key(name))) {
            rest.remove(&leaf.0.clone());
        }
        assert!(rest.is_empty(), "{folder} has a circle among {rest:?}");
    }
}
