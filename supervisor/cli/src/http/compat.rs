//! The routes that clients of Tika and Open WebUI call. None of them pages or retries.

use std::borrow::Cow;
use std::num::NonZeroU64;

use docmoat_supervisor::internal::{Bounds, Dialect, Render, Reply, Result, Work};
use docmoat_supervisor::{Attachments, Error, ErrorCode, Limits, Options, Paging};
use hyper::header::{ACCEPT, CONTENT_DISPOSITION, CONTENT_TYPE};
use hyper::http::request::Parts;
use hyper::{HeaderMap, Method, StatusCode};
use serde_json::{Value, json};

use super::envelope::{Content, Envelope, Schema};
use super::recursive::Recursive;
use super::reply::{self, HTML, JSON, MARKDOWN, Response, TEXT, XML};

/// The first step of each path that Tika serves, whether or not docmoat does.
const TIKA_RESOURCES: &str =
    "async detect detectors emit language meta mime-types parsers pipes rmeta status tika translate unpack";
/// What programs write for `charset` when they do not know. Files that are labelled ASCII are mostly UTF-8.
const EMPTY_CHARSETS: [&str; 6] = ["binary", "unknown-8bit", "unknown", "x-unknown", "us-ascii", "ascii"];

pub struct Route {
    pub answer: Answer,
    /// The document is the first part of a form.
    pub is_form: bool,
}

pub enum Answer {
    Reading(Content, Schema),
    /// One key of the metadata: its value alone, or else an object that has no other.
    Field {
        key: String,
        is_plain: bool,
    },
    MediaType,
}

impl Route {
    /// With the method that it takes.
    pub fn find(request: &Parts) -> Option<(Method, Self)> {
        let accepts = |media_type: &str| header(&request.headers, ACCEPT.as_str()).contains(media_type);
        let wants_plain = accepts("text/plain") && !accepts("json");
        let mut words: Vec<&str> = request.uri.path().trim_end_matches('/').split('/').skip(1).collect();
        let is_form = words.get(1) == Some(&"form") && words[0] != "process";
        if is_form {
            words.remove(1);
        }
        let named = |handler: &[&str]| match handler {
            [] | ["html"] => Some(Content::Html),
            ["xml"] => Some(Content::Xml),
            ["text" | "txt" | "body"] => Some(Content::Text),
            ["md" | "markdown"] => Some(Content::Markdown),
            ["ignore"] => Some(Content::None),
            _ => None,
        };
        let answer = match &words[..] {
            ["process"] => Answer::Reading(Content::Markdown, Schema::Pages),
            ["detect"] | ["detect", "stream"] => Answer::MediaType,
            ["meta"] => Answer::Reading(Content::None, Schema::Object),
            ["meta", key] => {
                let key = form_urlencoded::parse(key.as_bytes()).next()?.0.into();
                Answer::Field { key, is_plain: wants_plain }
            }
            ["rmeta", handler @ ..] => Answer::Reading(named(handler)?, Schema::List),
            ["tika", "json"] => Answer::Reading(Content::Markdown, Schema::Object4),
            ["tika", "json", handler @ ..] => Answer::Reading(named(handler)?, Schema::Object4),
            ["tika", "main"] => Answer::Reading(Content::MainText, Schema::Raw),
            ["tika", handler @ ..] if accepts("json") => Answer::Reading(named(handler)?, Schema::Object),
            ["tika"] if accepts("html") || accepts("xml") => Answer::Reading(Content::Html, Schema::Raw),
            ["tika"] => Answer::Reading(Content::Text, Schema::Raw),
            // Tika 3 gives text as an object, and Open WebUI counts on that without asking.
            ["tika", handler @ ..] => match named(handler)? {
                content @ Content::None => Answer::Reading(content, Schema::Object),
                content @ Content::Text if !wants_plain => Answer::Reading(content, Schema::Object),
                content => Answer::Reading(content, Schema::Raw),
            },
            _ => return None,
        };
        Some((if is_form { Method::POST } else { Method::PUT }, Self { answer, is_form }))
    }

    pub fn dialect(&self) -> Dialect {
        if matches!(self.answer, Answer::Reading(_, Schema::Pages)) { Dialect::OpenWebui } else { Dialect::Tika }
    }

    pub fn work(&self, write_limit: Option<NonZeroU64>) -> Work {
        match self.answer {
            Answer::Reading(Content::None, _) | Answer::Field { .. } | Answer::MediaType => Work::Info,
            Answer::Reading(..) => {
                let mut paging = Paging::default();
                paging.max_chars = write_limit;
                Work::Read(paging, Bounds { is_only_piece: true, ..Bounds::default() })
            }
        }
    }

    /// Tika's plain metadata is the document's alone, and its clients can ask for that anywhere.
    pub fn attachments(&self, headers: &HeaderMap) -> Attachments {
        let is_skipped = header(headers, "x-tika-skip-embedded").eq_ignore_ascii_case("true");
        let is_metadata = matches!(self.answer, Answer::Field { .. } | Answer::Reading(Content::None, Schema::Object));
        if is_skipped || is_metadata { Attachments::List } else { Attachments::Read }
    }

    pub fn renderer(&self, limits: &Limits) -> Box<dyn Render + Send> {
        match self.answer {
            Answer::Reading(content, Schema::List) => Box::new(Recursive::new(content, limits.max_output)),
            Answer::Reading(content, schema) => Box::new(Envelope::new(content, schema)),
            Answer::Field { .. } | Answer::MediaType => Box::new(Envelope::new(Content::None, Schema::Object)),
        }
    }

    /// The `tika` package takes any body for a result.
    pub fn has_error_body(&self) -> bool {
        matches!(self.answer, Answer::Reading(_, Schema::Pages | Schema::Object4))
    }

    pub fn success(&self, mut reply: Reply) -> Response {
        let media_type = match &self.answer {
            Answer::Reading(Content::Html, Schema::Raw) => HTML,
            Answer::Reading(Content::Xml, Schema::Raw) => XML,
            Answer::Reading(Content::Markdown, Schema::Raw) => MARKDOWN,
            Answer::Reading(_, Schema::Raw) => TEXT,
            Answer::Reading(..) | Answer::MediaType => JSON,
            Answer::Field { key, is_plain } => {
                let metadata: Value = serde_json::from_slice(&reply.body).unwrap_or_default();
                let Some(value) = metadata.get(key) else {
                    return absent("The document has no such field.", "PUT /meta gives those that it has.");
                };
                let first = value.get(0).unwrap_or(value).as_str().unwrap_or_default();
                reply.body = if *is_plain { first.into() } else { json!({ key: value }).to_string().into() };
                if *is_plain { TEXT } else { JSON }
            }
        };
        reply::success(media_type, reply)
    }

    /// Dovecot skips a file on 415 and 422 and tries again on 5xx. Any other status ends its whole run.
    pub fn failure(&self, error: Error) -> Response {
        let error = error.worded_for(self.dialect());
        let response = reply::failure_in_status_line(&error, self.has_error_body());
        match error.code {
            _ if self.dialect() != Dialect::Tika => response,
            ErrorCode::TooLarge | ErrorCode::LimitExceeded | ErrorCode::BadRequest => {
                reply::with_status(response, StatusCode::UNPROCESSABLE_ENTITY)
            }
            ErrorCode::Busy => reply::with_status(response, StatusCode::SERVICE_UNAVAILABLE),
            _ => response,
        }
    }
}

/// The answer to a route of Tika's that docmoat lacks.
pub fn unserved(request: &Parts) -> Option<Response> {
    let resource = request.uri.path().split('/').nth(1)?;
    let is_tikas = TIKA_RESOURCES.split(' ').any(|known| known == resource);
    is_tikas.then(|| absent("docmoat does not serve this route of Tika's.", "Turn that feature off in the client."))
}

fn absent(message: &str, hint: &str) -> Response {
    let response = reply::failure_in_status_line(&ErrorCode::BadRequest.error(message, hint), false);
    reply::with_status(response, StatusCode::NOT_FOUND)
}

fn header<'a>(headers: &'a HeaderMap, name: &str) -> Cow<'a, str> {
    String::from_utf8_lossy(headers.get(name).map_or(&[], |value| value.as_bytes()))
}

/// The most characters that the client wants. A negative number sets no limit, and a piece is never empty.
pub fn write_limit(headers: &HeaderMap) -> Result<Option<NonZeroU64>> {
    let limit = header(headers, "writelimit");
    if limit.is_empty() {
        return Ok(None);
    }
    let not_a_number = |_| ErrorCode::BadRequest.error("writeLimit is not a number.", "Give a count of characters.");
    let limit: i64 = limit.trim().parse().map_err(not_a_number)?;
    Ok(u64::try_from(limit).ok().and_then(|limit| NonZeroU64::new(limit.max(1))))
}

/// What a request's or a part's headers say of the document. Only a name's extension is kept, which is ASCII
/// however the client quoted or encoded the rest.
pub fn take_hints(headers: &HeaderMap, options: &mut Options) {
    let says = |name, value: &str| header(headers, name).eq_ignore_ascii_case(value);
    if says("x-tika-ocrskipocr", "true") || says("x-tika-pdfocrstrategy", "no_ocr") {
        options.ocr = Some(docmoat_supervisor::Ocr::Off);
    }
    let extension = |name: &str| {
        let after = name.rsplit('.').next().filter(|after| !after.is_empty())?;
        Some(after.chars().take_while(char::is_ascii_alphanumeric).collect::<String>())
    };
    let media_type = header(headers, CONTENT_TYPE.as_str()).parse::<mime::Mime>().ok();
    let declared = media_type.as_ref().and_then(|media_type| match media_type.essence_str() {
        "text/csv" => Some("csv"),
        "text/tab-separated-values" => Some("tsv"),
        "text/html" => Some("html"),
        "text/markdown" | "text/x-markdown" | "text/x-web-markdown" => Some("md"),
        "message/rfc822" => Some("eml"),
        _ => None,
    });
    let named = ["x-filename", CONTENT_DISPOSITION.as_str()].iter().find_map(|name| extension(&header(headers, name)));
    if let Some(extension) = declared.or(named.as_deref()) {
        options.name = Some(format!("upload.{extension}"));
    }
    let charset = media_type.as_ref().and_then(|media_type| media_type.get_param(mime::CHARSET));
    let is_text = media_type.as_ref().is_some_and(|media_type| media_type.type_() == mime::TEXT);
    let charset = charset.map(|charset| charset.as_str().to_ascii_lowercase());
    if is_text && charset.as_deref().is_some_and(|charset| !EMPTY_CHARSETS.contains(&charset)) {
        options.encoding = charset;
    }
}
