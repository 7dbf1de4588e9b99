//! A document's facts under Tika's keys.
//! Every key is fixed here, since Tika's clients act on some keys and a document must never name one.

use docmoat_protocol::{Document, LimitationCode, SectionKind};
use docmoat_supervisor::internal::Summary;
use serde_json::{Map, Value, json};

pub type Metadata = Map<String, Value>;

/// The version of Tika whose keys are given.
#[derive(Clone, Copy, PartialEq)]
pub enum Tika {
    Three,
    Four,
}

impl Tika {
    pub fn content_key(self) -> &'static str {
        if self == Self::Four { "tk:content" } else { "X-TIKA:content" }
    }

    pub fn facts(self, document: Option<&Document>, bytes: Option<u64>) -> Metadata {
        let mut all = Metadata::new();
        all.insert(if self == Self::Four { "tk:parsed-by" } else { "X-TIKA:Parsed-By" }.into(), json!(["docmoat"]));
        let media_type = document.map_or("application/octet-stream", |document| document.file_type.media_type());
        all.insert("Content-Type".into(), media_type.into());
        all.extend(bytes.map(|bytes| ("Content-Length".into(), bytes.to_string().into())));
        let Some(document) = document else { return all };
        let has_pages = document.format.section_kind() != SectionKind::Body;
        let facts = [
            ("dc:title", document.title.clone()),
            ("dc:creator", document.author.clone()),
            ("dcterms:created", document.created.map(|time| time.to_string())),
            ("dcterms:modified", document.modified.map(|time| time.to_string())),
            ("xmpTPg:NPages", has_pages.then(|| document.section_count.to_string())),
            ("Message-From", document.author.clone().filter(|_| document.format.is_mail())),
        ];
        all.extend(facts.into_iter().filter_map(|(key, value)| Some((key.into(), value?.into()))));
        let people = &document.recipients;
        for (key, people) in [("Message-To", &people.to), ("Message-Cc", &people.cc), ("Message-Bcc", &people.bcc)] {
            // Tika gives a list only where there are several.
            all.extend(
                (!people.is_empty())
                    .then(|| (key.into(), if let [only] = &people[..] { json!(only) } else { json!(people) })),
            );
        }
        all
    }

    pub fn coverage(self, summary: &Summary) -> Metadata {
        let mut all = Metadata::new();
        if is_cut(summary) {
            let key = if self == Self::Four {
                "tk:exception:write-limit-reached"
            } else {
                "X-TIKA:EXCEPTION:write_limit_reached"
            };
            all.insert(key.into(), "true".into());
        }
        all.insert("docmoat:extracted".into(), summary.extracted.name().into());
        all.insert("docmoat:limitations".into(), json!(summary.codes()));
        all
    }
}

pub fn is_cut(summary: &Summary) -> bool {
    summary.codes().contains(&LimitationCode::WriteLimitReached.name())
}
