//! From a request to its response.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use bytes::Bytes;
use docmoat_supervisor::internal::{Dialect, Job, OutputFormat, Record, Result, Slot, View, Work};
use docmoat_supervisor::{Error, ErrorCode, Options, Reader};
use hyper::body::Incoming;
use hyper::header::{CONNECTION, USER_AGENT};
use hyper::http::request::Parts;
use hyper::{HeaderMap, Method, Request, StatusCode};
use tokio::sync::Semaphore;
use tokio::time::timeout;

use super::access::Access;
use super::compat::Answer;
use super::query::Operation;
use super::reply::{self, JSON, MARKDOWN, Response, TEXT};
use super::upload::{self, Excess, Pending};
use super::{CLI_AGENT, PASSWORD_HEADER, compat, openapi};
use crate::audit::Audit;
use crate::caps::{LONGEST_QUEUE_TIME, MOST_QUEUED};
use crate::metrics;

pub struct Server {
    pub reader: Reader,
    pub audit: Arc<Audit>,
    pub is_draining: AtomicBool,
    access: Access,
    landlock_abi: u32,
    queue: Semaphore,
}

impl Server {
    pub fn new(reader: Reader, audit: Arc<Audit>, access: Access, landlock_abi: u32) -> Self {
        Self { reader, audit, is_draining: false.into(), access, landlock_abi, queue: Semaphore::new(MOST_QUEUED) }
    }

    pub async fn answer(&self, request: Request<Incoming>) -> Response {
        let (request, body) = request.into_parts();
        let mut body = Pending::new(body, &request.headers);
        let mut response = self.route(&request, &mut body).await;
        body.discard_rest();
        if self.is_draining.load(Ordering::Relaxed) {
            reply::set(&mut response, CONNECTION, "close");
        }
        response
    }

    async fn route(&self, request: &Parts, body: &mut Pending) -> Response {
        let is_get = matches!(request.method, Method::GET | Method::HEAD);
        match (self.page(request), Operation::at(request.uri.path()), compat::Route::find(request)) {
            (Some(page), ..) if is_get => page,
            (_, Some(operation), _) if request.method == Method::POST => self.native(operation, request, body).await,
            (_, Some(_), _) => reply::wrong_method(&Method::POST, true),
            (_, _, Some((method, route))) if request.method == method => self.compat(&route, request, body).await,
            (_, _, Some((method, route))) => reply::wrong_method(&method, route.has_error_body()),
            (Some(_), ..) => reply::wrong_method(&Method::GET, true),
            (None, None, None) => compat::unserved(request).unwrap_or_else(reply::not_found),
        }
    }

    /// Probes carry no token, so only the metrics ask for one.
    fn page(&self, request: &Parts) -> Option<Response> {
        Some(match request.uri.path() {
            "/readyz" if self.is_draining.load(Ordering::Relaxed) => {
                reply::with_status(reply::plain(TEXT, "draining\n"), StatusCode::SERVICE_UNAVAILABLE)
            }
            "/healthz" | "/readyz" => reply::plain(TEXT, "ok\n"),
            "/v1/openapi.json" => reply::plain(JSON, openapi::document()),
            "/metrics" => match self.access.admit(&request.headers) {
                Ok(()) => reply::plain(metrics::MEDIA_TYPE, self.metrics()),
                Err(error) => reply::failure(&error),
            },
            // Health checks that were written for Tika ask for these.
            "/tika" | "/version" => reply::plain(TEXT, concat!("docmoat ", env!("CARGO_PKG_VERSION"), "\n")),
            _ => return None,
        })
    }

    fn metrics(&self) -> String {
        let (in_use, slots) = self.reader.slots();
        let queued = MOST_QUEUED - self.queue.available_permits();
        self.audit.metrics.encode(&[
            ("slots", "Documents that can be read at once", slots),
            ("ocr_jobs", "Jobs that are at OCR, and hold no slot", self.reader.ocr_jobs()),
            ("slots_in_use", "Slots that hold an upload, a job or a large reply", in_use),
            ("queued", "Tika and Open WebUI requests that wait for a slot", queued),
            ("cache_bytes", "Memory that cached readings hold", self.reader.cached_bytes()),
            ("landlock_abi", "The Landlock version in force, or 0 for none", self.landlock_abi as usize),
        ])
    }

    async fn native(&self, operation: Operation, request: &Parts, body: &mut Pending) -> Response {
        let is_cli = request.headers.get(USER_AGENT).is_some_and(|agent| agent == CLI_AGENT);
        let dialect = if is_cli { Dialect::RemoteFlags } else { Dialect::Parameters };
        let intake = self.take_in_native(operation, request, body);
        let outcome = async {
            let (slot, mut job, document) = self.audit_refusal(dialect, operation.name(), intake).await?;
            job.view.dialect = dialect;
            let media_type = match (&job.work, job.view.format) {
                (Work::Render(rendering), _) => rendering.format.unwrap_or_default().media_type(),
                (_, Some(OutputFormat::Markdown)) => MARKDOWN,
                (_, Some(OutputFormat::Text)) => TEXT,
                _ => JSON,
            };
            Ok(reply::success(media_type, self.reader.run(slot, job.renderer(), job, document).await?))
        };
        outcome.await.unwrap_or_else(|error| reply::failure(&error))
    }

    async fn take_in_native(
        &self,
        operation: Operation,
        request: &Parts,
        body: &mut Pending,
    ) -> Result<(Slot, Job, Bytes)> {
        let headers = &request.headers;
        self.access.admit(headers)?;
        let mut job = operation.job(request.uri.query().unwrap_or_default(), self.reader.limits())?;
        job.options.password = password(headers, PASSWORD_HEADER)?;
        if upload::form_boundary(headers).is_some() {
            let hint = "Send the file itself as the body, as with curl --data-binary @FILE.";
            return Err(ErrorCode::BadRequest.error("The body is a multipart form.", hint));
        }
        body.check_declared_size(&job.limits)?;
        let slot = self.reader.free_slot().ok_or_else(busy)?;
        let (slot, document) = body.receive(slot, headers, &job.limits, Excess::Refused).await?;
        Ok((slot, job, document))
    }

    async fn compat(&self, route: &compat::Route, request: &Parts, body: &mut Pending) -> Response {
        let intake = self.take_in_compat(route, request, body);
        let outcome = async {
            let (slot, job, document) = self.audit_refusal(route.dialect(), route.work(None).name(), intake).await?;
            if let Answer::MediaType = route.answer {
                return Ok(reply::plain(TEXT, self.reader.identify(slot, job, document).await?.media_type()));
            }
            Ok(route.success(self.reader.run(slot, route.renderer(&job.limits), job, document).await?))
        };
        let error: Error = match outcome.await {
            Ok(response) => return response,
            Err(error) => error,
        };
        // Dovecot ends its run on any answer that comes before it has sent all, whatever the status.
        if route.dialect() == Dialect::Tika && error.code != ErrorCode::Unauthorized {
            body.skip_rest(self.reader.limits()).await;
        }
        route.failure(error)
    }

    async fn take_in_compat(
        &self,
        route: &compat::Route,
        request: &Parts,
        body: &mut Pending,
    ) -> Result<(Slot, Job, Bytes)> {
        let (headers, limits) = (&request.headers, *self.reader.limits());
        self.access.admit(headers)?;
        let mut options = Options::default();
        options.password = password(headers, PASSWORD_HEADER)?.or(password(headers, "password")?);
        options.attachments = route.attachments(headers);
        let work = route.work(compat::write_limit(headers)?);
        let excess = if let Answer::MediaType = route.answer { Excess::CutOut } else { Excess::Refused };
        if excess == Excess::Refused {
            body.check_declared_size(&limits)?;
        }
        let slot = {
            let _queued = self.queue.try_acquire().map_err(|_| busy())?;
            timeout(LONGEST_QUEUE_TIME, self.reader.slot()).await.map_err(|_| busy())??
        };
        let (mut slot, mut document) = body.receive(slot, headers, &limits, excess).await?;
        compat::take_hints(headers, &mut options);
        if route.is_form {
            let part_headers;
            (slot, (part_headers, document)) = upload::first_part(slot, document, headers).await?;
            compat::take_hints(&part_headers, &mut options);
        }
        if excess == Excess::CutOut {
            // A label that nobody knows must not keep a file from being named.
            options.encoding = None;
        }
        let view = View { dialect: route.dialect(), ..View::default() };
        Ok((slot, Job { work, options, view, limits }, document))
    }

    async fn audit_refusal<T>(
        &self,
        dialect: Dialect,
        operation: &'static str,
        intake: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        let record = |code: ErrorCode| Record::new(dialect, operation, code.name());
        // This stands if the client hangs up.
        let mut refusal = Refusal { audit: &self.audit, record: Some(record(ErrorCode::Io)) };
        let outcome = intake.await;
        refusal.record = outcome.as_ref().err().map(|error| record(error.code));
        outcome.map_err(|error| error.worded_for(dialect))
    }
}

/// Audits a request that became no job. It does so when dropped, since that is all that a hang-up does.
struct Refusal<'a> {
    audit: &'a Audit,
    record: Option<Record>,
}

impl Drop for Refusal<'_> {
    fn drop(&mut self) {
        if let Some(record) = &self.record {
            self.audit.record(record);
        }
    }
}

fn busy() -> Error {
    ErrorCode::Busy.error("Every worker is in use.", "Try again in a moment, or raise --workers.")
}

fn password(headers: &HeaderMap, name: &str) -> Result<Option<String>> {
    let not_utf8 =
        |_| ErrorCode::BadRequest.error("The password is not UTF-8.", "Send the header's value as UTF-8 bytes.");
    let bytes = headers.get(name).map(|value| value.as_bytes()).filter(|bytes| !bytes.is_empty());
    bytes.map(|bytes| String::from_utf8(bytes.to_vec()).map_err(not_utf8)).transpose()
}
