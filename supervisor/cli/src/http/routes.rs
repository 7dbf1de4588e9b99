//! From a request to its response.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Weak};

use bytes::Bytes;
use docmoat_supervisor::internal::{Dialect, Job, OutputFormat, Record, Result, Slot, Upload, View, Work};
use docmoat_supervisor::{Error, ErrorCode, Limits, Options, Reader, TokenCounter};
use hyper::body::Incoming;
use hyper::header::{CONNECTION, USER_AGENT};
use hyper::http::request::Parts;
use hyper::{HeaderMap, Method, Request, StatusCode};
use tokio::sync::Semaphore;
use tokio::time::timeout;

use super::access::Access;
use super::compat::Answer;
use super::handles::Handles;
use super::query::Operation;
use super::reply::{self, JSON, JSON_LINES, MARKDOWN, Response, TEXT};
use super::upload::{self, Excess, Pending, Received, Room};
use super::{CLI_AGENT, PASSWORD_HEADER, compat, openapi};
use crate::audit::Audit;
use crate::caps::{HANDLE_LIFETIME, LONGEST_QUEUE_TIME, MOST_QUEUED, UPLOADS_FOR_SLOT, UPLOADS_IN_HANDLES};
use crate::metrics;

const DOCUMENTS: &str = "/v1/documents";

pub struct Server {
    pub reader: Reader,
    pub audit: Arc<Audit>,
    pub is_draining: AtomicBool,
    access: Access,
    landlock_abi: u32,
    queue: Semaphore,
    room: Room,
    handles: Handles,
    tokenizer: Option<TokenCounter>,
}

impl Server {
    pub fn new(
        reader: Reader,
        audit: Arc<Audit>,
        access: Access,
        landlock_abi: u32,
        handles_size: Option<u64>,
        tokenizer: Option<TokenCounter>,
    ) -> Self {
        let (largest, queue) = (reader.limits().max_input, Semaphore::new(MOST_QUEUED));
        let room = Room::new(largest.saturating_mul(UPLOADS_FOR_SLOT * reader.slots().1 as u64));
        let handles = Handles::new(handles_size.unwrap_or(largest.saturating_mul(UPLOADS_IN_HANDLES)));
        Self { reader, audit, is_draining: false.into(), access, landlock_abi, queue, room, handles, tokenizer }
    }

    /// So that an idle server holds no document for long.
    pub async fn expire_handles(server: Weak<Self>) {
        while server.upgrade().map(|server| server.handles.bytes()).is_some() {
            tokio::time::sleep(HANDLE_LIFETIME / 20).await;
        }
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
        if let Some(rest) = request.uri.path().strip_prefix(DOCUMENTS).filter(|it| it.is_empty() || it.starts_with('/'))
        {
            return self.documents(rest.strip_prefix('/'), request, body).await;
        }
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
            ("slots_in_use", "Slots that hold a job or a large reply", in_use),
            ("queued", "Requests that have been uploaded and wait for a slot", queued),
            ("upload_bytes", "Memory that uploads hold", self.room.used_bytes()),
            ("handle_bytes", "Memory that documents with handles hold", self.handles.bytes()),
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
                _ if job.is_in_lines() => JSON_LINES,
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
    ) -> Result<(Slot, Job, Upload)> {
        let headers = &request.headers;
        self.access.admit(headers)?;
        let (mut job, handle) = operation.job(request.uri.query().unwrap_or_default(), self.reader.limits())?;
        job.options.password = password(headers, PASSWORD_HEADER)?;
        if let Work::Chunk(chunking) = &mut job.work {
            chunking.tokenizer.clone_from(&self.tokenizer);
        }
        if let Some(handle) = handle {
            if !body.is_empty() {
                return Err(
                    ErrorCode::BadRequest.error("The request has a handle and a body.", "Send only one of them.")
                );
            }
            let document = self.handles.get(&handle)?;
            return Ok((self.reader.free_slot().ok_or_else(busy)?, job, document));
        }
        refuse_form(headers)?;
        body.check_declared_size(&job.limits)?;
        // A busy server says so before it takes in the upload.
        drop(self.reader.free_slot().ok_or_else(busy)?);
        let (slot, document) = self.take_in(body, headers, job.limits, Excess::Refused).await?;
        Ok((slot, job, document.into()))
    }

    /// Takes a slot only once the upload is whole, so that a slow one keeps no other job waiting.
    async fn take_in(
        &self,
        body: &mut Pending,
        headers: &HeaderMap,
        limits: Limits,
        excess: Excess,
    ) -> Result<(Slot, Bytes)> {
        let is_gzip = upload::is_gzip(headers)?;
        let received = body.receive(&self.room, &limits, excess).await?;
        let slot = self.queued_slot().await?;
        if is_gzip {
            upload::unzipped(slot, received, limits, excess).await
        } else {
            Ok((slot, Bytes::from_owner(received)))
        }
    }

    async fn queued_slot(&self) -> Result<Slot> {
        let _queued = self.queue.try_acquire().map_err(|_| busy())?;
        timeout(LONGEST_QUEUE_TIME, self.reader.slot()).await.map_err(|_| busy())?
    }

    /// Takes a document in for a handle, or forgets one. Nothing is parsed yet.
    async fn documents(&self, handle: Option<&str>, request: &Parts, body: &mut Pending) -> Response {
        let (method, headers) = (if handle.is_some() { Method::DELETE } else { Method::POST }, &request.headers);
        if request.method != method {
            return reply::wrong_method(&method, true);
        }
        let outcome = async {
            self.access.admit(headers)?;
            let Some(handle) = handle else {
                let handle = self.handles.put(self.take_in_to_hold(request, body).await?.into())?;
                return Ok(reply::plain(JSON, format!("{}\n", serde_json::json!({ "document": handle }))));
            };
            self.handles.remove(handle).map(|()| reply::with_status(Response::default(), StatusCode::NO_CONTENT))
        };
        self.audit_refusal(Dialect::Parameters, "documents", outcome)
            .await
            .unwrap_or_else(|error| reply::failure(&error))
    }

    async fn take_in_to_hold(&self, request: &Parts, body: &mut Pending) -> Result<Bytes> {
        let (limits, headers) = (*self.reader.limits(), &request.headers);
        if body.is_empty() || request.uri.query().is_some_and(|query| !query.is_empty()) {
            let hint = "Send the file as the body, and give its name and any options with each later request.";
            return Err(ErrorCode::BadRequest.error("A handle is for a document's bytes alone.", hint));
        }
        refuse_form(headers)?;
        body.check_declared_size(&limits)?;
        if upload::is_gzip(headers)? {
            return Ok(self.take_in(body, headers, limits, Excess::Refused).await?.1);
        }
        body.receive(&self.room, &limits, Excess::Refused).await.map(Received::into_bytes)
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
    ) -> Result<(Slot, Job, Upload)> {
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
        self.room.wait_for(body).await?;
        let (mut slot, mut document) = self.take_in(body, headers, limits, excess).await?;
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
        Ok((slot, Job { work, options, view, limits }, document.into()))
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

fn refuse_form(headers: &HeaderMap) -> Result {
    let hint = "Send the file itself as the body, as with curl --data-binary @FILE.";
    upload::form_boundary(headers)
        .map_or(Ok(()), |_| Err(ErrorCode::BadRequest.error("The body is a multipart form.", hint)))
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
