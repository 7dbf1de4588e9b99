//! Markdown, as a viewer shows it. It may hold any HTML, so it is rendered and then read as a web page.

use docmoat_model::prose::Body;
use docmoat_model::{Answer, Decoded, Job, Overview, Result};
use docmoat_protocol::Format;
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd, html};
use rustc_hash::FxHashSet;

use crate::terminal::without_colour_codes;
use crate::web::{Dialect, LINE_MARK, MATH_MARK, MailProgram, Page};

const EXTENSIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_MATH);
/// GitHub shows these tags as text within a line, closed or not.
const FILTERED_TAGS: &str = "iframe noembed noframes plaintext script select style textarea title xmp";
/// Left open, these would hide all that follows.
const ENGULFING_TAGS: &str = "audio canvas datalist dialog noscript object template video xml";
/// These need no end tag.
const SELF_ENDING_TAGS: &str = "br col dd dt hr img input li option p source tbody td th thead tr wbr";
/// More than a placeholder such as `<your-token>` takes, and less than a sentence.
const LONGEST_PLACEHOLDER: usize = 20;

pub fn open(source: Decoded, job: &Job, answer: &mut Answer) -> Result {
    let page = Page::parse(&rendered(&source.text, job)?, Dialect::Markdown, job)?;
    let overview = Overview::of_text(Format::Md, &source);
    drop(source);
    answer.serve(overview, &mut Body::new(|flow| page.write(&MailProgram::default(), flow)))
}

fn rendered(source: &str, job: &Job) -> Result<String> {
    let source = without_colour_codes(source).collect::<String>().replace("\r\n", "\n").replace('\r', "\n");
    let closed = source.split("</").skip(1).map(tag_name).collect();
    let mut options = EXTENSIONS;
    // The parser would take any later pair of rules for front matter too.
    options.set(Options::ENABLE_YAML_STYLE_METADATA_BLOCKS, source.starts_with("---\n"));
    let (mut line, mut counted, mut footnote) = (1, 0, None);
    let events = Parser::new_ext(&source, options).into_offset_iter().flat_map(|(event, range)| {
        let starts_block = matches!(
            event,
            Event::Start(
                Tag::Paragraph
                    | Tag::Heading { .. }
                    | Tag::Item
                    | Tag::CodeBlock(_)
                    | Tag::MetadataBlock(_)
                    | Tag::TableCell
                    | Tag::HtmlBlock
            )
        );
        let mark = starts_block.then(|| {
            let start = range.start.max(counted);
            line += memchr::memchr_iter(b'\n', &source.as_bytes()[counted..start]).count();
            counted = start;
            Event::InlineHtml(format!("<{LINE_MARK} value={line}></{LINE_MARK}>").into())
        });
        let label = footnote.take_if(|_| starts_block);
        let event = match event {
            Event::Start(Tag::FootnoteDefinition(name)) => {
                footnote = Some(Event::Text(format!("[{name}] ").into()));
                None
            }
            Event::End(TagEnd::FootnoteDefinition) => footnote.take(),
            // A digit after the second sign makes two prices of it.
            Event::InlineMath(_) if source[range.end..].starts_with(|next: char| next.is_ascii_digit()) => {
                Some(Event::Text(source[range].to_owned().into()))
            }
            event => Some(as_shown(event, &closed)),
        };
        [event, mark, label].into_iter().flatten()
    });
    let mut markup = String::new();
    html::push_html(&mut markup, events);
    job.expand(markup.len() as u64)?;
    Ok(markup)
}

/// `closed` has the names of the file's end tags.
fn as_shown<'e>(event: Event<'e>, closed: &FxHashSet<String>) -> Event<'e> {
    match event {
        Event::Start(Tag::MetadataBlock(_)) => Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced("yaml".into()))),
        Event::End(TagEnd::MetadataBlock(_)) => Event::End(TagEnd::CodeBlock),
        Event::FootnoteReference(name) => Event::Text(format!("[{name}]").into()),
        Event::InlineMath(latex) => mathematics(format!("${latex}$")),
        Event::DisplayMath(latex) => mathematics(format!("$${latex}$$")),
        Event::InlineHtml(tag) if is_listed(&tag_name(tag.trim_start_matches(['<', '/'])), FILTERED_TAGS) => {
            Event::Text(tag)
        }
        Event::InlineHtml(markup) | Event::Html(markup) => Event::Html(with_mentions_escaped(&markup, closed).into()),
        event => event,
    }
}

/// A viewer without mathematics takes what lies between the signs for HTML, which may hide it.
fn mathematics(source: String) -> Event<'static> {
    if source.contains("<!--") || source.contains("</") {
        Event::Html(source.into())
    } else {
        Event::InlineHtml(
            format!("<{MATH_MARK}>{}</{MATH_MARK}>", source.replace('&', "&amp;").replace('<', "&lt;")).into(),
        )
    }
}

/// A tag that nothing closes is mostly a placeholder or a type, as in `Vec<String>`, or prose about that tag.
fn with_mentions_escaped(markup: &str, closed: &FxHashSet<String>) -> String {
    let mut pieces = markup.split('<');
    let mut escaped = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let name = tag_name(piece);
        let is_placeholder = (1..=LONGEST_PLACEHOLDER).contains(&name.len())
            && piece[name.len()..].starts_with('>')
            && !is_listed(&name, SELF_ENDING_TAGS);
        let is_mention = is_placeholder || is_listed(&name, FILTERED_TAGS) || is_listed(&name, ENGULFING_TAGS);
        escaped.extend([if is_mention && !closed.contains(&name) { "&lt;" } else { "<" }, piece]);
    }
    escaped
}

fn tag_name(tag: &str) -> String {
    tag.split(|sign: char| !sign.is_ascii_alphanumeric() && sign != '-').next().unwrap_or_default().to_ascii_lowercase()
}

fn is_listed(name: &str, list: &str) -> bool {
    list.split(' ').any(|known| known == name)
}
