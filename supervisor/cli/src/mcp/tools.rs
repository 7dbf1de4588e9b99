//! What each call of a tool does.

use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::Instant;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use docmoat_supervisor::internal::{
    Dialect, FENCE_CLOSE, FENCE_OPEN, Job, Outline, OutputFormat, Record, Reply, Result, Upload, View, Work,
    match_lines,
};
use docmoat_supervisor::{Error, ErrorCode, Findings, ImageFormat, Ocr, Reader};
use rmcp::model::{ContentBlock, JsonObject};

use super::calls::{self, Call};
use super::listing;
use super::roots::Roots;
use crate::audit::Audit;
use crate::caps::{LONGEST_SEARCH_TIME, MOST_MATCHES_IN_ALL, MOST_SEARCHED};
use crate::service::within;

const VIEW: View =
    View { format: None, bare: false, fence: true, formulas: false, with_markdown: false, dialect: Dialect::Mcp };

pub struct Tools {
    pub reader: Reader,
    pub audit: Arc<Audit>,
    pub roots: Arc<Roots>,
}

/// What a job's reply is written as.
#[derive(Clone, Copy)]
enum Form {
    Markdown,
    Outline,
    Json,
}

impl Tools {
    /// Gives `None` if there is no such tool.
    pub async fn call(&self, name: &str, arguments: JsonObject) -> Option<Result<Vec<ContentBlock>>> {
        Some(match name {
            "list_documents" => self.list().await,
            "outline_document" => self.answer("read", calls::outline(arguments), Form::Outline).await,
            "read_document" => self.answer("read", calls::read(arguments), Form::Markdown).await,
            "search_document" => match calls::search(arguments) {
                Ok(call) if call.path.is_none() => self.search_all(call).await,
                call => self.answer("search", call, Form::Markdown).await,
            },
            _ => return None,
        })
    }

    async fn list(&self) -> Result<Vec<ContentBlock>> {
        let roots = self.roots.clone();
        let (_, listing) = within(self.reader.slot().await?, move || Ok(listing::list(&roots))).await?;
        self.audit.record(&Record::new(Dialect::Mcp, "list", "ok"));
        Ok(vec![ContentBlock::text(listing)])
    }

    async fn run(&self, operation: &'static str, call: Result<Call>, form: Form) -> Result<Reply> {
        let (slot, roots, limits) = (self.reader.slot().await?, self.roots.clone(), *self.reader.limits());
        let intake = within(slot, move || {
            let Call { path, work, mut options, shows_formulas } = call?;
            let path = path.unwrap_or_default();
            options.name = path.file_name().map(|name| name.to_string_lossy().into_owned());
            let view = View {
                formulas: shows_formulas,
                format: matches!(form, Form::Json).then_some(OutputFormat::Json),
                ..VIEW
            };
            Ok((roots.read(&path, &limits)?, Job { work, options, view, limits }))
        });
        let (slot, (document, job)) = intake
            .await
            .map_err(|error| error.worded_for(Dialect::Mcp))
            .inspect_err(|error| self.audit.record(&Record::new(Dialect::Mcp, operation, error.code.name())))?;
        let render = if let Form::Outline = form { Box::new(Outline::default()) } else { job.renderer() };
        self.reader.run(slot, render, job, Upload::new(document.into())).await
    }

    async fn answer(&self, operation: &'static str, call: Result<Call>, form: Form) -> Result<Vec<ContentBlock>> {
        let figure = if let Ok(Call { work: Work::Render(rendering), .. }) = &call { rendering.figure } else { None };
        let reply = self.run(operation, call, form).await?;
        if let Some(number) = figure {
            let label =
                ContentBlock::text(format!("[[figure {number}, as an image that is as untrusted as the text]]"));
            return Ok(vec![label, ContentBlock::image(STANDARD.encode(&reply.body), ImageFormat::Jpeg.media_type())]);
        }
        let images = reply.summary.images.iter();
        let images = images.flat_map(|it| {
            [ContentBlock::text(&it.label), ContentBlock::image(STANDARD.encode(&it.data), &it.media_type)]
        });
        Ok([ContentBlock::text(String::from_utf8_lossy(&reply.body))].into_iter().chain(images).collect())
    }

    /// Takes the latest first. A document that fails is counted, and stops no other.
    async fn search_all(&self, mut call: Call) -> Result<Vec<ContentBlock>> {
        let (roots, started) = (self.roots.clone(), Instant::now());
        let (_, (paths, documents)) =
            within(self.reader.slot().await?, move || Ok(listing::latest(&roots, MOST_SEARCHED))).await?;
        if let Work::Search(_, searching) = &mut call.work {
            searching.max_matches = NonZeroU32::new(MOST_MATCHES_IN_ALL.1);
        }
        call.options.ocr = Some(Ocr::Off);
        let (mut lines, [mut searched, mut in_part, mut failed, mut count]) = (vec![FENCE_OPEN.to_owned()], [0; 4]);
        for path in paths {
            if count >= MOST_MATCHES_IN_ALL.0 || started.elapsed() > LONGEST_SEARCH_TIME {
                break;
            }
            let own = Call { path: Some(path.clone().into()), ..call.clone() };
            let found: Findings = match self.run("search", Ok(own), Form::Json).await {
                Ok(reply) => {
                    in_part += usize::from(reply.summary.extracted == docmoat_supervisor::Extracted::Partial);
                    serde_json::from_slice(&reply.body).map_err(|_| Error::internal())?
                }
                Err(error) if matches!(error.code, ErrorCode::BadRequest | ErrorCode::SandboxUnavailable) => {
                    return Err(error);
                }
                Err(_) => {
                    failed += 1;
                    continue;
                }
            };
            (searched, count) = (searched + 1, count + found.matches.len());
            if !found.matches.is_empty() {
                let more = if found.complete { "" } else { ", which has more" };
                lines.push(format!("\n[[matches in {}{more}]]", listing::inert(&path.into())));
                lines.extend(match_lines(&found.matches, VIEW));
            }
        }
        lines.push(FENCE_CLOSE.into());
        let left = documents - searched - failed;
        let remarks = [
            (in_part, "were read only in part"),
            (failed, "more could not be read or are scans"),
            (left, "older ones were not reached"),
        ];
        let remarks: String =
            remarks.iter().filter(|own| own.0 > 0).map(|(count, words)| format!(" {count} {words}.")).collect();
        lines.push(format!("[[{count} matches in the {searched} documents that were searched.{remarks}]]"));
        Ok(vec![ContentBlock::text(lines.join("\n"))])
    }
}
