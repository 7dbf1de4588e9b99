//! From a tool's arguments to the work that they ask for.

use std::num::{NonZeroU32, NonZeroU64};
use std::path::PathBuf;

use clap::ValueEnum;
use docmoat_supervisor::internal::{Bounds, Result, Work};
use docmoat_supervisor::{Attachments, Error, ErrorCode, Images, Ocr, Options, Paging, Rendering, Searching, Sections};
use rmcp::model::JsonObject;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::caps::LARGEST_MCP_REPLY_BYTES;
use crate::service::one_reply;

#[derive(Clone)]
pub struct Call {
    /// Only a search can have none.
    pub path: Option<PathBuf>,
    pub work: Work,
    pub options: Options,
    pub shows_formulas: bool,
}

/// Models send a page or a heading's number as a number, whatever the schema says, so those are any value.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ReadCall {
    path: PathBuf,
    pages: Option<Value>,
    printed: Option<Value>,
    heading: Option<Value>,
    range: Option<Value>,
    max_chars: Option<NonZeroU64>,
    cursor: Option<String>,
    attachment: Option<Value>,
    encoding: Option<String>,
    /// Four numbers, or a string of them.
    region: Option<Value>,
    images: Option<String>,
    figure: Option<NonZeroU32>,
    #[serde(default)]
    formulas: bool,
    #[serde(default)]
    main: bool,
    #[serde(default)]
    include_location: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct OutlineCall {
    path: PathBuf,
    pages: Option<Value>,
    heading: Option<Value>,
    attachment: Option<Value>,
    encoding: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SearchCall {
    path: Option<PathBuf>,
    query: String,
    #[serde(default)]
    all_words: bool,
    cursor: Option<String>,
    attachment: Option<Value>,
    encoding: Option<String>,
}

pub fn read(arguments: JsonObject) -> Result<Call> {
    let call: ReadCall = parse(arguments)?;
    let (mut options, mut paging) = (options_with(call.attachment, call.encoding)?, Paging::default());
    options.sections = call.pages.map(pages_of).transpose()?;
    options.range = call.range.map(from_any).transpose()?;
    (options.heading, options.printed) = (call.heading.map(text_of), call.printed.map(text_of));
    (options.include_location, options.main) = (call.include_location, call.main);
    (paging.cursor, paging.max_chars) = (call.cursor, call.max_chars);
    paging.region = call.region.map(from_any).transpose()?;
    paging.images = call
        .images
        .map_or(Ok(Images::Auto), |choice| Images::from_str(&choice, true))
        .map_err(|_| ErrorCode::BadRequest.error("The argument images is not valid.", "Give auto, all or off."))?;
    let work = match call.figure {
        Some(_) if options.heading.is_some() || options.range.is_some() || paging.cursor.is_some() => {
            return Err(ErrorCode::BadRequest
                .error("A figure comes alone, without any text.", "Ask for each in a call of its own."));
        }
        Some(figure) => Work::Render(Rendering::attached_figure(figure, paging.region)),
        None => one_reply(paging, Some(LARGEST_MCP_REPLY_BYTES)),
    };
    Ok(Call { path: Some(call.path), work, options, shows_formulas: call.formulas })
}

pub fn outline(arguments: JsonObject) -> Result<Call> {
    let OutlineCall { path, pages, heading, attachment, encoding } = parse(arguments)?;
    let mut options = options_with(attachment, encoding)?;
    (options.sections, options.heading) = (pages.map(pages_of).transpose()?, heading.map(text_of));
    (options.attachments, options.ocr) = (Attachments::List, Some(Ocr::Off));
    let work = Work::Read(Paging::default(), Bounds { is_only_piece: true, ..Bounds::default() });
    Ok(Call { path: Some(path), work, options, shows_formulas: false })
}

pub fn search(arguments: JsonObject) -> Result<Call> {
    let SearchCall { path, query, all_words, cursor, attachment, encoding } = parse(arguments)?;
    if path.is_none() && (cursor.is_some() || attachment.is_some()) {
        return Err(ErrorCode::BadRequest.error("A cursor or an attachment is of one document.", "Give its path too."));
    }
    let mut searching = Searching::default();
    (searching.cursor, searching.all_words) = (cursor, all_words);
    Ok(Call {
        path,
        work: Work::Search(query, searching),
        options: options_with(attachment, encoding)?,
        shows_formulas: false,
    })
}

fn parse<T: DeserializeOwned>(arguments: JsonObject) -> Result<T> {
    // Models fill what they do not need with nothing.
    let given = arguments.into_iter().filter(|(_, value)| !value.is_null() && value != "").collect();
    serde_json::from_value(Value::Object(given)).map_err(|error| {
        ErrorCode::BadRequest.error(format!("The arguments are not valid: {error}."), "Follow the tool's input schema.")
    })
}

fn options_with(attachment: Option<Value>, encoding: Option<String>) -> Result<Options> {
    let mut options = Options::default();
    options.nested_attachment = attachment.map(from_any).transpose()?;
    options.encoding = encoding;
    Ok(options)
}

fn text_of(value: Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}

fn pages_of(value: Value) -> Result<Sections> {
    match value {
        Value::Array(items) => items.into_iter().map(text_of).collect::<Vec<_>>().join(",").parse(),
        value => from_any(value),
    }
}

fn from_any<T: std::str::FromStr<Err = Error>>(value: Value) -> Result<T> {
    text_of(value).parse()
}
