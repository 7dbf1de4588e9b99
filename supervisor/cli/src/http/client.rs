//! `--server`: the command line as a client of a running server. It never falls back to reading locally.

use std::io::Write;
use std::time::Duration;

use bytes::Bytes;
use clap::parser::ValueSource;
use clap::{ArgMatches, ValueEnum};
use docmoat_supervisor::internal::{Job, PARTIAL_LINE, Result, Work, more_line};
use docmoat_supervisor::{Error, ErrorCode};
use http_body_util::{BodyExt, Full, Limited};
use hyper::header::{AUTHORIZATION, HOST, USER_AGENT};
use hyper::http::request::Builder;
use hyper::{HeaderMap, Request};
use hyper_util::rt::TokioIo;
use serde::Deserialize;
use serde_json::Value;
use tokio::time::timeout;

use super::query::Operation;
use super::{Address, CLI_AGENT, PASSWORD_HEADER, reply};

const CONNECT_TIME: Duration = Duration::from_secs(5);
const LARGEST_ERROR_BYTES: usize = 64 << 10;

pub struct Client {
    pub address: Address,
    pub token: Option<String>,
}

impl Client {
    /// `flags` are passed on as they were given. Gives the lines that `--bare` leaves to be said aside.
    pub fn run(&self, job: &Job, flags: &ArgMatches, document: Bytes, out: &mut dyn Write) -> Result<Vec<String>> {
        let mut request = Request::post(target(job, flags));
        if let Some(password) = &job.options.password {
            request = request.header(PASSWORD_HEADER, password.as_bytes());
        }
        // The server bounds the upload and the download, each by the timeout.
        let headers =
            self.exchange(request, document, 2 * job.limits.timeout + job.limits.total_time() + CONNECT_TIME, out)?;
        let header = |name: &str| headers.get(name).and_then(|value| value.to_str().ok());
        let notes = header(reply::LIMITATIONS).map(|codes| format!("[[notes: {codes}]]"));
        let partial = header(reply::EXTRACTED).filter(|&it| it == "partial").map(|_| PARTIAL_LINE.into());
        let more = header(reply::NEXT_CURSOR).map(|cursor| more_line(&format!("--cursor {cursor}")));
        Ok([notes, partial, more].into_iter().flatten().collect())
    }

    /// Succeeds if the server is ready.
    pub fn probe(&self) -> Result {
        self.exchange(Request::get("/readyz"), Bytes::new(), CONNECT_TIME, &mut std::io::sink()).map(drop)
    }

    fn exchange(&self, mut request: Builder, body: Bytes, time: Duration, out: &mut dyn Write) -> Result<HeaderMap> {
        let host = if let Address::Tcp(authority) = &self.address { authority } else { "localhost" };
        if let Some(token) = &self.token {
            request = request.header(AUTHORIZATION, format!("Bearer {token}"));
        }
        let request = request.header(HOST, host).header(USER_AGENT, CLI_AGENT).body(Full::new(body)).map_err(|_| {
            let message = "The options are too long, or the password or token has a character that HTTP cannot carry.";
            ErrorCode::BadRequest.error(message, "Remove it, or read without --server.")
        })?;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        let outcome = runtime
            .map_err(|error| self.unreachable(&error))?
            .block_on(async { timeout(time, self.send(request, out)).await });
        outcome.map_err(|_| self.unreachable(&"it did not answer in time"))?
    }

    async fn send(&self, request: Request<Full<Bytes>>, out: &mut dyn Write) -> Result<HeaderMap> {
        let broken = |error: hyper::Error| self.unreachable(&error);
        let stream = timeout(CONNECT_TIME, self.address.connect()).await.map_err(|error| self.unreachable(&error))?;
        let stream = TokioIo::new(stream.map_err(|error| self.unreachable(&error))?);
        let (mut sender, connection) = hyper::client::conn::http1::handshake(stream).await.map_err(broken)?;
        tokio::spawn(connection);
        let (response, body) = sender.send_request(request).await.map_err(broken)?.into_parts();
        if !response.status.is_success() {
            let body = Limited::new(body, LARGEST_ERROR_BYTES).collect().await.unwrap_or_default().to_bytes();
            let failure = serde_json::from_slice::<Value>(&body).and_then(|it| Error::deserialize(&it["error"])).ok();
            let failure = failure.filter(|error| docmoat_protocol::is_clean_line(&error.to_string()));
            return Err(failure.unwrap_or_else(|| self.unreachable(&format!("it answered {}", response.status))));
        }
        // Taken whole, so that a slow reader of the output cannot cost the connection.
        let body = body.collect().await.map_err(broken)?.to_bytes();
        out.write_all(&body).map_err(Error::cannot_write)?;
        Ok(response.headers)
    }

    fn unreachable(&self, why: &dyn std::fmt::Display) -> Error {
        let message = format!("No docmoat server could be used at {}: {why}.", self.address);
        ErrorCode::Unreachable
            .error(message, "Start `docmoat serve` there, or check the address. Nothing was read locally.")
    }
}

fn target(job: &Job, flags: &ArgMatches) -> String {
    let mut query = form_urlencoded::Serializer::new(String::new());
    let path = format!("/v1/{}", job.work.name());
    let operation = Operation::at(&path).expect("every kind of work has a route");
    match &job.work {
        Work::Read(..) => query.append_pair("whole", "true"),
        Work::Search(words, _) => query.append_pair("q", words),
        Work::Chunk(_) | Work::Info | Work::Render(_) => &mut query,
    };
    // The output file's name may have chosen the format.
    match (&job.work, job.view.format) {
        (Work::Render(rendering), _) => {
            query.extend_pairs(rendering.format.map(|it| ("format", it.media_type().trim_start_matches("image/"))))
        }
        (_, format) => query
            .extend_pairs(format.unwrap_or_default().to_possible_value().iter().map(|it| ("format", it.get_name())))
            .extend_pairs(job.options.name.iter().map(|name| ("name", name))),
    };
    let is_sent = |id: &str| id == "name" || id == "format";
    for id in operation.parameters().get_arguments().map(|arg| arg.get_id().as_str()).filter(|id| !is_sent(id)) {
        let Ok(Some(values)) = flags.try_get_raw(id) else { continue };
        if flags.value_source(id) != Some(ValueSource::DefaultValue) {
            query.extend_pairs(values.map(|value| (id, value.to_string_lossy())));
        }
    }
    format!("{path}?{}", query.finish())
}
