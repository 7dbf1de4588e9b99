//! Counters and gauges for Prometheus. Every label value is one of docmoat's own words.

use std::sync::atomic::AtomicU64;

use docmoat_supervisor::ErrorCode;
use docmoat_supervisor::internal::{Dialect, Record};
use prometheus_client::encoding::text;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::ConstGauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

pub const MEDIA_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

pub struct Metrics {
    jobs: Family<[(&'static str, &'static str); 2], Counter>,
    attachment_errors: Family<[(&'static str, &'static str); 1], Counter>,
    job_seconds: Histogram,
    input_bytes: Counter,
    cpu_seconds: Counter<f64, AtomicU64>,
    cache_hits: Counter,
    pub dropped_lines: Counter,
}

impl Metrics {
    pub fn new() -> Self {
        let jobs = Family::<_, Counter>::default();
        // A series that starts at zero lets an alert see its first rise.
        for dialect in [Dialect::Parameters, Dialect::Tika, Dialect::OpenWebui] {
            for outcome in ErrorCode::ALL.iter().map(|code| code.name()).chain(["ok"]) {
                drop(jobs.get_or_create(&[("door", dialect.interface()), ("outcome", outcome)]));
            }
        }
        let attachment_errors = Family::<_, Counter>::default();
        for code in ErrorCode::ALL.iter().filter(|code| code.is_alarm()) {
            drop(attachment_errors.get_or_create(&[("outcome", code.name())]));
        }
        Self {
            jobs,
            attachment_errors,
            job_seconds: Histogram::new(exponential_buckets(0.001, 2.0, 17)),
            input_bytes: Counter::default(),
            cpu_seconds: Counter::default(),
            cache_hits: Counter::default(),
            dropped_lines: Counter::default(),
        }
    }

    pub fn count(&self, record: &Record) {
        self.jobs.get_or_create(&[("door", record.interface), ("outcome", record.outcome)]).inc();
        for (code, count) in &record.attachment_errors {
            self.attachment_errors.get_or_create(&[("outcome", code)]).inc_by(*count);
        }
        if let Some(bytes) = record.bytes {
            self.input_bytes.inc_by(bytes);
            self.job_seconds.observe(record.wall_ms / 1000.0);
            self.cpu_seconds.inc_by(record.cpu_ms / 1000.0);
            self.cache_hits.inc_by(record.cached.into());
        }
    }

    /// Each gauge is a name, its help and its value now.
    pub fn encode(&self, gauges: &[(&str, &str, usize)]) -> String {
        let mut registry = Registry::with_prefix("docmoat");
        registry.register("jobs", "Jobs and refusals, by door and outcome", self.jobs.clone());
        registry.register("attachment_errors", "Attachments that failed, by outcome", self.attachment_errors.clone());
        registry.register("job_seconds", "Wall time from the end of the upload to the reply", self.job_seconds.clone());
        registry.register("input_bytes", "Bytes of the documents taken in", self.input_bytes.clone());
        registry.register("worker_cpu_seconds", "CPU time that workers used", self.cpu_seconds.clone());
        registry.register("cache_hits", "Jobs answered with no worker", self.cache_hits.clone());
        registry.register("audit_lines_dropped", "Lines lost because the log was not read", self.dropped_lines.clone());
        for &(name, help, value) in gauges {
            registry.register(name, help, ConstGauge::new(value as i64));
        }
        let mut page = String::new();
        let _ = text::encode(&mut page, &registry);
        page
    }
}
