//! What one job did and used. It has no field that could hold a name, text, query or password.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use docmoat_protocol::{FileType, Format};
use serde::{Serialize, Serializer};

use super::Job;
use crate::advice::Dialect;
use crate::delivery::{Summary, Upload};
use crate::error::{Error, ErrorCode};
use crate::process::Usage;
use crate::reading::Extracted;

#[derive(Default, Serialize)]
pub struct Record {
    #[serde(rename = "door")]
    pub interface: &'static str,
    operation: &'static str,
    /// `ok`, or the error's code.
    pub outcome: &'static str,
    sha256: Option<String>,
    #[serde(rename = "format", serialize_with = "format_name")]
    pub(super) file_type: Option<FileType>,
    pub bytes: Option<u64>,
    /// The first and last section delivered.
    range: Option<(u32, u32)>,
    extracted: Option<Extracted>,
    /// Whether a page or picture went to OCR.
    pub(super) ocr: bool,
    images: usize,
    /// How many were met, unless the cache had them.
    pub(super) attachments: u32,
    /// How many of them failed with each code, so that an attack within a file shows though the job succeeds.
    pub attachment_errors: BTreeMap<&'static str, u64>,
    location_asked: bool,
    location_given: bool,
    pub cached: bool,
    pub wall_ms: f64,
    pub cpu_ms: f64,
    #[serde(skip)]
    cpu: Duration,
    peak_memory_bytes: u64,
}

impl Record {
    /// Whole as it is for a request that ended before any document was taken in.
    pub fn new(dialect: Dialect, operation: &'static str, outcome: &'static str) -> Self {
        Self { interface: dialect.interface(), operation, outcome, ..Self::default() }
    }

    pub(super) fn of(job: &Job) -> Self {
        let record = Self::new(job.view.dialect, job.work.name(), "ok");
        Self { location_asked: job.options.include_location, ..record }
    }

    pub(super) fn add_summary(&mut self, summary: &Summary) {
        self.file_type = Some(summary.document.file_type);
        self.range = Some(summary.shown);
        self.extracted = Some(summary.extracted);
        self.images = summary.images.len();
        self.location_given = summary.document.location.is_some();
    }

    pub(crate) fn add_outcome(&mut self, upload: &Upload, error: Option<&Error>, started: Instant) {
        self.outcome = error.map_or("ok", |error| error.code.name());
        self.sha256 = Some(upload.sha256_hex());
        self.bytes = Some(upload.bytes.len() as u64);
        self.wall_ms = milliseconds(started.elapsed());
    }

    pub(super) fn add_usage(&mut self, usage: Usage) {
        self.cpu += usage.cpu;
        self.cpu_ms = milliseconds(self.cpu);
        self.peak_memory_bytes = self.peak_memory_bytes.max(usage.peak_bytes);
    }

    pub(super) fn add_attachment_error(&mut self, code: ErrorCode) {
        *self.attachment_errors.entry(code.name()).or_default() += 1;
    }
}

fn milliseconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}

fn format_name<S: Serializer>(file_type: &Option<FileType>, serializer: S) -> Result<S::Ok, S::Error> {
    file_type.map(|file_type| file_type.format().map_or(file_type.name(), Format::name)).serialize(serializer)
}
