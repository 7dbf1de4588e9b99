//! Responses. Their headers hold only docmoat's own words.

use bytes::Bytes;
use docmoat_supervisor::internal::Reply;
use docmoat_supervisor::{Error, ErrorCode};
use hyper::ext::ReasonPhrase;
use hyper::header::{self, HeaderName, HeaderValue};
use hyper::{Method, StatusCode};

use super::content::Content;

pub type Response = hyper::Response<Content>;

pub const JSON: &str = "application/json";
pub const JSON_LINES: &str = "application/x-ndjson";
pub const TEXT: &str = "text/plain; charset=utf-8";
pub const MARKDOWN: &str = "text/markdown; charset=utf-8";
pub const HTML: &str = "text/html; charset=utf-8";
pub const XML: &str = "text/xml; charset=utf-8";

pub const EXTRACTED: &str = "x-docmoat-extracted";
pub const LIMITATIONS: &str = "x-docmoat-limitations";
pub const NEXT_CURSOR: &str = "x-docmoat-next-cursor";

pub fn plain(media_type: &'static str, body: impl Into<Bytes>) -> Response {
    with_content(media_type, Content::of(body))
}

fn with_content(media_type: &'static str, content: Content) -> Response {
    let mut response = Response::new(content);
    set(&mut response, header::CONTENT_TYPE, media_type);
    set(&mut response, header::CACHE_CONTROL, "no-store");
    set(&mut response, header::X_CONTENT_TYPE_OPTIONS, "nosniff");
    response
}

pub fn set(response: &mut Response, name: HeaderName, value: &str) {
    if let Ok(value) = HeaderValue::from_str(value) {
        response.headers_mut().insert(name, value);
    }
}

pub fn success(media_type: &'static str, Reply { body, rest, summary, slot }: Reply) -> Response {
    let mut response = with_content(media_type, Content::of_job(body, rest, slot));
    let facts = [
        (EXTRACTED, summary.extracted.name()),
        (LIMITATIONS, &summary.codes().join(",")),
        (NEXT_CURSOR, summary.next_cursor.as_deref().unwrap_or_default()),
    ];
    for (name, value) in facts.into_iter().filter(|(_, value)| !value.is_empty()) {
        set(&mut response, HeaderName::from_static(name), value);
    }
    response
}

pub fn error_json(error: &Error) -> String {
    format!("{}\n", serde_json::json!({ "error": error }))
}

pub fn failure(error: &Error) -> Response {
    let mut response = plain(JSON, error_json(error));
    *response.status_mut() =
        StatusCode::from_u16(error.code.http_status()).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
    set(&mut response, HeaderName::from_static("x-docmoat-error"), error.code.name());
    match error.code {
        ErrorCode::Busy => set(&mut response, header::RETRY_AFTER, "1"),
        ErrorCode::Unauthorized => {
            for challenge in ["Bearer", r#"Basic realm="docmoat""#] {
                response.headers_mut().append(header::WWW_AUTHENTICATE, HeaderValue::from_static(challenge));
            }
        }
        _ => {}
    }
    response
}

/// For clients that show only the reason phrase.
pub fn failure_in_status_line(error: &Error, has_body: bool) -> Response {
    let mut response = failure(error);
    if let Ok(reason) = ReasonPhrase::try_from(error.to_string()) {
        response.extensions_mut().insert(reason);
    }
    if !has_body {
        response.headers_mut().remove(header::CONTENT_TYPE);
        *response.body_mut() = Content::default();
    }
    response
}

pub fn not_found() -> Response {
    let error = ErrorCode::BadRequest.error("There is no such route.", "/v1/openapi.json lists the routes.");
    with_status(failure(&error), StatusCode::NOT_FOUND)
}

pub fn wrong_method(allowed: &Method, has_body: bool) -> Response {
    let error = ErrorCode::BadRequest.error("This route does not take that method.", format!("Use {allowed}."));
    let mut response = with_status(failure_in_status_line(&error, has_body), StatusCode::METHOD_NOT_ALLOWED);
    set(&mut response, header::ALLOW, allowed.as_str());
    response
}

pub fn with_status(mut response: Response, status: StatusCode) -> Response {
    *response.status_mut() = status;
    response
}
