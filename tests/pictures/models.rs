//! `docmoat models`, against a stand-in for the hub.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::mpsc::{Receiver, channel};

use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tempfile::TempDir;

use super::ocr::model_path;
use crate::support::server::Server;
use crate::support::*;

const JUNK: &[u8] = b"not a model";

/// A user with an empty home, and a hub that has some models.
struct Setting {
    home: TempDir,
    address: String,
    /// The first line of each request.
    requests: Receiver<String>,
}

impl Setting {
    /// The pins are those of `models`. `answer` sends a file, or does something else.
    fn new(models: &[(&str, &[u8])], answer: fn(&mut TcpStream, &[u8])) -> Self {
        let pin = |(name, bytes): &(&str, &[u8])| {
            let sha256: String = Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect();
            let onnx = json!({"bytes": bytes.len(), "sha256": sha256});
            (name.to_string(), json!({"repository": format!("makers/{name}"), "revision": "r1", "onnx": onnx}))
        };
        let pins = Value::Object(models.iter().map(pin).collect()).to_string();
        let files: Vec<_> = models.iter().map(|(name, bytes)| (format!("/files/{name} "), bytes.to_vec())).collect();
        let (listener, (sender, requests)) = (TcpListener::bind("127.0.0.1:0").unwrap(), channel());
        let address = format!("http://{}", listener.local_addr().unwrap());
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let request = head(&stream);
                let _ = sender.send(request.clone());
                // Like the hub, it sends the client elsewhere for the bytes.
                if let Some((name, _)) = request.split("/makers/").nth(1).and_then(|it| it.split_once("/resolve/r1/")) {
                    reply(&mut stream, &format!("302 Found\r\nLocation: /files/{name}"), 0);
                } else if let Some((_, bytes)) = files.iter().find(|(path, _)| request.contains(path)) {
                    answer(&mut stream, bytes);
                } else {
                    reply(&mut stream, "404 Not Found", 0);
                }
            }
        });
        Self { home: folder_with(&[("pins.json", pins.as_bytes())]), address, requests }
    }

    fn docmoat(&self) -> Command {
        let mut command = docmoat();
        command.env("HOME", self.home.path()).env("HF_ENDPOINT", &self.address).current_dir(&self.home);
        command
    }

    fn run(&self, args: &[&str]) -> Run {
        feed(self.docmoat().args(args), b"")
    }

    fn install(&self, args: &[&str]) -> Run {
        self.run(&[&["models", "install", "--pins", "pins.json"], args].concat())
    }

    fn folder(&self) -> PathBuf {
        self.home.path().join(".local/share/docmoat/models")
    }

    #[track_caller]
    fn assert_refused(&self, run: &Run, words: &str) {
        assert!(run.status != 0 && run.stderr.contains(words), "{}", run.stderr);
        assert_eq!(names(&self.folder()), [""; 0]);
    }
}

/// Takes a request's head, and gives its first line.
fn head(stream: &TcpStream) -> String {
    let lines = BufReader::new(stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty());
    lines.reduce(|first, _| first).unwrap_or_default()
}

fn reply(stream: &mut TcpStream, status: &str, length: usize) {
    // In one write, since the client hangs up as soon as it has seen a `Location`.
    let head = format!("HTTP/1.1 {status}\r\nContent-Length: {length}\r\nConnection: close\r\n\r\n");
    stream.write_all(head.as_bytes()).unwrap();
}

fn whole(stream: &mut TcpStream, file: &[u8]) {
    reply(stream, "200 OK", file.len());
    stream.write_all(file).unwrap();
}

fn half(stream: &mut TcpStream, file: &[u8]) {
    reply(stream, "200 OK", file.len());
    stream.write_all(&file[..file.len() / 2]).unwrap();
}

fn names(folder: &Path) -> Vec<String> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut names: Vec<_> = entries.map(|entry| entry.file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

fn with_junk(answer: fn(&mut TcpStream, &[u8])) -> Setting {
    Setting::new(&[("det", JUNK), ("rec", JUNK)], answer)
}

#[test]
fn without_models_the_list_and_a_scan_name_the_command() {
    let setting = with_junk(whole);
    assert_eq!(setting.run(&["models", "list", "--format", "json"]).json()["models"], json!([]));
    assert!(setting.run(&["models", "list"]).stdout.contains("docmoat models install"));
    let mut pdf = crate::pdf::build::Pdf::default();
    super::add_scan(&mut pdf, &super::decode(&fixture("samples/sample.png")));
    let error = &read(&pdf.bytes(), &[])["error"];
    assert!(error["hint"].as_str().unwrap().contains("docmoat models install"), "{error}");
}

#[test]
fn the_built_in_pins_ask_for_the_makers_files_at_a_revision() {
    let setting = with_junk(whole);
    setting.assert_refused(&setting.run(&["models", "install"]), "HF_ENDPOINT");
    let request = setting.requests.recv().unwrap();
    let revision = request.strip_prefix("GET /PaddlePaddle/PP-OCRv6_small_det_onnx/resolve/").unwrap();
    assert_eq!(revision.find("/inference.onnx"), Some(40));
}

#[test]
fn nothing_is_kept_that_is_cut_short_altered_or_no_model() {
    let (cut, altered) = (with_junk(half), with_junk(|stream, file| whole(stream, &file.to_ascii_uppercase())));
    cut.assert_refused(&cut.install(&[]), "could not be fetched");
    altered.assert_refused(&altered.install(&[]), "checksum");
    let junk = with_junk(whole);
    junk.assert_refused(&junk.install(&[]), "not PP-OCR models. Nothing was installed.");
    junk.assert_refused(&junk.install(&["--script", "korean"]), "no model `korean`");
    junk.assert_refused(&junk.install(&["--script", "klingon"]), "cyrillic");
}

#[test]
fn an_installation_that_is_killed_leaves_no_model_and_hinders_no_other() {
    let setting = with_junk(whole);
    // The second file never ends, and the first is on disk by then.
    let stalled = Setting::new(&[("det", JUNK), ("rec", b"stalls")], |stream, file| match file {
        JUNK => whole(stream, file),
        _ => {
            half(stream, file);
            head(stream);
        }
    });
    let mut child = stalled.docmoat().args(["models", "install", "--pins", "pins.json"]).spawn().unwrap();
    stalled.requests.iter().find(|request| request.contains("/files/rec")).unwrap();
    child.kill().and_then(|()| child.wait()).unwrap();
    assert_eq!(names(&stalled.folder()), [".staged"]);
    assert_eq!(stalled.run(&["models", "list", "--format", "json"]).json()["models"], json!([]));
    let again = setting.install(&["--ocr-models", stalled.folder().to_str().unwrap()]);
    stalled.assert_refused(&again, "not PP-OCR models");
}

#[test]
fn a_proxy_is_used() {
    let setting = with_junk(whole);
    let mut command = setting.docmoat();
    command.args(["models", "install", "--pins", "pins.json"]).env("HTTPS_PROXY", &setting.address);
    setting.assert_refused(&feed(&mut command, b""), "not PP-OCR models");
    assert!(setting.requests.recv().unwrap().starts_with("GET http://127.0.0.1:"));
}

#[test]
fn other_files_are_not_replaced() {
    let setting = with_junk(whole);
    let others: [&[(&str, &[u8])]; 2] = [&[("rec/talk.mp3", b"")], &[("my_det.onnx", b""), ("my_rec.onnx", b"")]];
    for files in others {
        let folder = folder_with(files);
        let run = setting.install(&["--ocr-models", folder.path().to_str().unwrap()]);
        assert!(run.stderr.contains("is in the way") && folder.path().join(files[0].0).exists(), "{}", run.stderr);
    }
}

#[test]
#[ignore = "needs the OCR models"]
fn once_the_models_are_installed_a_scan_just_reads() {
    let [detection, recognition] = ["det", "rec"].map(|kind| std::fs::read(model_path(kind)).unwrap());
    let setting = Setting::new(&[("det", &detection), ("rec", &recognition), ("cyrillic", &recognition)], whole);
    let run = setting.install(&[]);
    assert!(run.status == 0 && run.stdout.contains("Installed makers/rec"), "{}", run.stderr);
    let list = setting.run(&["models", "list", "--format", "json"]).json();
    assert_eq!((&list["models"][1]["name"], &list["models"][1]["bytes"]), (&json!("rec"), &json!(recognition.len())));

    let photo = fixture("samples/sample.png");
    let read =
        |args: &[&str]| feed(setting.docmoat().args(["read", "-", "--format", "json"]).args(args), &photo).json();
    assert_eq!((texts(&read(&[])), statuses(&read(&["--ocr", "off"]))), (vec!["The moat holds."], vec!["scanned"]));
    let server = Server::spawn(setting.docmoat().args(["serve", "--listen", "127.0.0.1:0"]));
    assert_eq!(server.send("PUT /tika", &["Accept: text/plain"], &photo).text().trim(), "The moat holds.");

    // What is there is not fetched again, and a model that does not read its script is not kept.
    setting.requests.try_iter().for_each(drop);
    let run = setting.install(&["--script", "cyrillic"]);
    assert!(run.stderr.contains("`cyrillic` misreads"), "{}", run.stderr);
    assert_eq!(setting.requests.try_iter().filter(|request| request.contains("cyrillic")).count(), 2);
    assert_eq!(names(&setting.folder()), ["det", "rec"]);
    assert!(setting.install(&[]).stdout.contains("Already there") && setting.requests.try_recv().is_err());

    // A damaged file is replaced.
    std::fs::write(setting.folder().join("det/inference.onnx"), JUNK).unwrap();
    assert!(setting.install(&[]).stdout.contains("Installed makers/det"));
    assert_eq!(texts(&read(&[])), ["The moat holds."]);
}
