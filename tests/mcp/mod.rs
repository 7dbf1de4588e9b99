//! `docmoat mcp`, spoken to in JSON-RPC. `tests/clients` runs the official Python client against it.

mod images;
mod outline;
mod paths;
mod tools;

use std::io::Write;
use std::path::Path;
use std::process::{Child, Stdio};
use std::sync::mpsc::Receiver;

use serde_json::{Value, json};

use crate::support;
use crate::support::server::{PATIENCE, lines_of};

struct Session {
    child: Child,
    replies: Receiver<String>,
    log: Receiver<String>,
}

impl Session {
    fn start(root: &Path, args: &[&str]) -> Self {
        let mut command = support::docmoat();
        command.args(["mcp", "--root"]).arg(root).args(args);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (replies, log) = (lines_of(child.stdout.take().unwrap()), lines_of(child.stderr.take().unwrap()));
        let mut session = Self { child, replies, log };
        let client = json!({ "name": "test", "version": "1" });
        session.request(
            "initialize",
            json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client }),
        );
        session.send(&json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }).to_string());
        session
    }

    fn send(&mut self, line: &str) {
        self.child.stdin.as_ref().unwrap().write_all(format!("{line}\n").as_bytes()).unwrap();
    }

    fn request(&mut self, method: &str, params: Value) -> Value {
        self.send(&json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params }).to_string());
        let next = || serde_json::from_str::<Value>(&self.replies.recv_timeout(PATIENCE).unwrap()).unwrap();
        std::iter::repeat_with(next).find(|reply| reply["id"] == 1).unwrap()["result"].take()
    }

    /// The result's text, as an error if it is marked so.
    fn call(&mut self, tool: &str, arguments: Value) -> Result<String, String> {
        let result = self.request("tools/call", json!({ "name": tool, "arguments": arguments }));
        assert!(result["structuredContent"].is_null());
        let text = result["content"][0]["text"].as_str().unwrap().to_owned();
        if result["isError"] == true { Err(text) } else { Ok(text) }
    }

    fn read(&mut self, path: &str) -> Result<String, String> {
        self.call("read_document", json!({ "path": path }))
    }

    fn audit_line(&self) -> Value {
        serde_json::from_str(&self.log.recv_timeout(PATIENCE).unwrap()).unwrap()
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
