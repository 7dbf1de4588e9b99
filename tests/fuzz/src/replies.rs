//! What must hold of a reply, whatever the worker sent.

use docmoat_cli::ScriptedServer;
use docmoat_protocol::{Frame, LimitationCode};
use docmoat_supervisor::{Error, ErrorCode};
use pulldown_cmark::{Event, Options, Parser, Tag};
use serde_json::Value;

/// docmoat has no note that starts so, and the generated text tries hard to spell it.
const FORGED_MARKER: &str = "[[note forged";
const OWN_TAGS: [&str; 4] = ["<sup>", "</sup>", "<sub>", "</sub>"];
const END_LINE: &str = "End of document";

pub struct Reply {
    pub body: String,
    /// With the next cursor.
    pub outcome: Result<Option<String>, Error>,
}

impl Reply {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap_or_else(|error| panic!("a reply is not JSON: {error}\n{}", self.body))
    }
}

pub fn ask(server: &ScriptedServer, target: &str) -> Reply {
    let mut body = Vec::new();
    let outcome = server.answer(target, &mut body);
    assert_ne!(outcome.as_ref().err().map(|error| error.code), Some(ErrorCode::Internal), "{target}");
    Reply { body: String::from_utf8(body).expect("a reply is UTF-8"), outcome }
}

/// `frames` are what the worker sends for a whole read.
pub fn check_each_kind(server: &ScriptedServer, frames: &[Frame], query: &str) {
    check_coverage(&ask(server, "/v1/read?whole&concealed=include"), frames);
    for view in ["format=markdown", "format=markdown&fence", "format=text&fence", "format=markdown&bare&formulas"] {
        check_prose(&ask(server, &format!("/v1/read?whole&concealed=include&{view}")), view);
    }
    let (search, info) = (format!("/v1/search?concealed=include&max_matches=3&q={query}&"), "/v1/info?".to_owned());
    for target in [search, info] {
        for view in ["format=markdown", "format=markdown&fence"] {
            check_text(&ask(server, &format!("{target}{view}")).body, view);
        }
        let reply = ask(server, &target);
        assert!(reply.outcome.is_err() || reply.json()["coverage"].is_object());
    }
    check_compat(server);
}

/// `text` is what an honest worker sends.
pub fn check_chunks(server: &ScriptedServer, budget: usize, text: Option<&String>) {
    let reply = ask(server, &format!("/v1/chunk?concealed=include&max_chars={budget}&overlap={}", budget % 16));
    if let Err(error) = &reply.outcome {
        return assert!(text.is_none_or(String::is_empty), "an honest worker's chunks failed: {error}");
    }
    for chunk in reply.json()["chunks"].as_array().unwrap() {
        let own = chunk["text"].as_str().unwrap();
        assert!((1..=budget).contains(&own.chars().count()), "a chunk is empty or over {budget}:\n{own}");
        check_text(own, "bare");
    }
}

pub fn check_pictures(server: &ScriptedServer) {
    for (format, signature) in [("png", &b"\x89PNG"[..]), ("jpeg", b"\xFF\xD8")] {
        let mut body = Vec::new();
        match server.answer(&format!("/v1/render?format={format}"), &mut body) {
            Ok(_) => assert!(body.starts_with(signature), "a render is no {format}"),
            Err(error) => assert!(
                body.is_empty() && !matches!(error.code, ErrorCode::Internal | ErrorCode::BadRequest),
                "{error}"
            ),
        }
    }
    let reply = ask(server, "/v1/read?images=all&concealed=include");
    assert!(reply.outcome.is_err() || reply.json()["coverage"].is_object());
}

/// Judges the stream by the plainest reading of the protocol, apart from the supervisor's own rules.
fn check_coverage(reply: &Reply, frames: &[Frame]) {
    let end = frames.iter().position(|frame| matches!(frame, Frame::End | Frame::Failure(_)));
    let sent = &frames[..end.unwrap_or(frames.len())];
    let closed = sent.iter().filter(|frame| matches!(frame, Frame::SectionEnd(_))).count();
    let has_all = matches!(sent.get(1), Some(Frame::Document(document)) if document.section_count as usize == closed);
    if reply.outcome.is_err() {
        return assert!(
            reply.body.is_empty() || (reply.json()["coverage"].is_null() && reply.json()["error"].is_object())
        );
    }
    assert!(has_all && end.is_some_and(|end| frames[end] == Frame::End), "a broken stream was taken for whole");
    let has_loss = sent.iter().any(|frame| match frame {
        // What becomes of the attachments is for the supervisor to say.
        Frame::Limitation(it) => it.code.is_loss() && it.code != LimitationCode::AttachmentsNotRead,
        Frame::SectionEnd(status) => status.is_loss(),
        _ => false,
    });
    let reply = reply.json();
    let has_loss = has_loss || reply["attachments"].as_array().into_iter().flatten().any(|it| it["error"].is_object());
    assert_eq!(reply["coverage"]["extracted"], if has_loss { "partial" } else { "complete" });
}

pub fn check_prose(reply: &Reply, view: &str) {
    check_text(&reply.body, view);
    if view.contains("bare") {
        return;
    }
    let has_ended = reply.outcome == Ok(None);
    let ends = reply.body.lines().filter(|line| line.trim() == END_LINE).count();
    assert!(ends <= usize::from(has_ended), "text forged the last line:\n{}", reply.body);
    assert!(ends == 0 || reply.body.ends_with(&format!("\n{END_LINE}\n")), "text forged an end:\n{}", reply.body);
}

fn check_text(text: &str, view: &str) {
    assert!(docmoat_protocol::is_clean(text), "a control character came out:\n{text:?}");
    // Bare content has no markers to forge, so there a listing is left exactly as it is.
    assert!(view.contains("bare") || !text.contains(FORGED_MARKER), "text forged a marker:\n{text}");
    let events = Parser::new_ext(text, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH).into_offset_iter();
    let mut fenced = None;
    for (event, range) in events {
        match event {
            Event::InlineHtml(tag) if OWN_TAGS.contains(&&*tag) => {}
            Event::Html(_) | Event::InlineHtml(_) => panic!("text became HTML:\n{text}"),
            Event::Start(Tag::Link { .. } | Tag::Image { .. }) => panic!("text became a link or an image:\n{text}"),
            Event::Start(Tag::CodeBlock(_)) => fenced = fenced.or(Some(range.end)),
            _ => {}
        }
    }
    if view.contains("fence") && !text.is_empty() {
        assert_eq!(fenced, text.rfind("\n```\n").map(|at| at + "\n```".len()), "text closed its fence:\n{text}");
    }
}

fn check_compat(server: &ScriptedServer) {
    let (pages, xhtml) = (ask(server, "/process"), ask(server, "/rmeta/xml"));
    if pages.outcome.is_ok() && xhtml.outcome.is_ok() {
        let objects = xhtml.json();
        let xhtml: String =
            objects.as_array().unwrap().iter().map(|it| it["X-TIKA:content"].as_str().unwrap()).collect();
        // Open WebUI gets a page even where there is none.
        let count = pages.json().as_array().unwrap().iter().filter(|page| page["metadata"]["total_pages"] != 0).count();
        assert_eq!(xhtml.matches("</div>").count(), count, "text forged the end of a page:\n{xhtml}");
    }
}
