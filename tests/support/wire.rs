//! Speaks the worker protocol, as either side.

use std::io::{Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};

use docmoat_protocol::*;

pub fn encoded<T: serde::Serialize>(values: &[T]) -> Vec<u8> {
    let mut bytes = Vec::new();
    values.iter().for_each(|value| codec::encode(value, &mut bytes));
    bytes
}

pub fn setup() -> Setup {
    Setup {
        version: VERSION,
        memory_bytes: 256 << 20,
        cpu_seconds: 30,
        allow_no_landlock: false,
        for_ocr: false,
        trial: None,
    }
}

pub fn request(document: &[u8]) -> Request {
    Request {
        task: Task::Read,
        sections: SectionRange::ALL,
        figures_before: None,
        handover: None,
        options: ParseOptions::default(),
        limits: ParseLimits {
            sections: 500,
            entries: 2_000,
            expansion_bytes: 32 << 20,
            depth: 128,
            pixels: 4 << 20,
            attachment_bytes: 8 << 20,
        },
        password: None,
        document_bytes: document.len() as u64,
        model_bytes: Vec::new(),
    }
}

pub fn ready() -> Frame {
    Frame::Ready(Ready { landlock_abi: 1, parser_version: "stand-in".into() })
}

pub fn document(pages: u32) -> Frame {
    Frame::Document(Document::new(Format::Pdf, pages))
}

pub fn page(number: u32) -> Frame {
    Frame::Section(Section::new(SectionKind::Page, number))
}

pub fn paragraph(text: &str) -> Frame {
    Frame::Block(Block { text: text.into(), ..Block::default() })
}

pub const PAGE_END: Frame = Frame::SectionEnd(Status::Text);

/// A real worker, with the test as its supervisor.
pub struct Worker(pub Child);

impl Worker {
    /// `command` must end in `docmoat worker`.
    pub fn start(command: &mut Command) -> Self {
        Self(command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap())
    }

    pub fn locked(command: &mut Command, setup: Setup) -> Self {
        let mut worker = Self::start(command);
        worker.send(&encoded(&[setup]));
        let first = worker.next_frame();
        assert!(matches!(first, Some(Frame::Ready(_))), "{first:?}");
        worker
    }

    /// A worker that has given up need not take it all.
    pub fn send(&mut self, bytes: &[u8]) {
        let _ = self.0.stdin.as_mut().unwrap().write_all(bytes);
    }

    pub fn next_frame(&mut self) -> Option<Frame> {
        let (output, mut header) = (self.0.stdout.as_mut().unwrap(), [0; codec::HEADER_BYTES]);
        output.read_exact(&mut header).ok()?;
        let mut payload = vec![0; codec::payload_length(header).unwrap()];
        output.read_exact(&mut payload).unwrap();
        Some(codec::decode(&payload).unwrap())
    }

    /// Closes its input, and gives the rest of its frames and how it ended.
    pub fn finish(mut self) -> (Vec<Frame>, ExitStatus) {
        self.0.stdin = None;
        (std::iter::from_fn(|| self.next_frame()).collect(), self.0.wait().unwrap())
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
