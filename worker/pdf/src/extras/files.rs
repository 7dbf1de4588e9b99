//! Embedded files: those that a viewer lists, as in a portfolio, and those that annotations hold.

use docmoat_layout::geometry::Bounds;
use docmoat_model::{Job, Member, Outbox, Result};
use docmoat_protocol::{Anchor, Damage, Limit, Place};
use hayro_syntax::object::{Dict, Object, Stream};
use hayro_syntax::xref::XRef;
use rustc_hash::FxHashSet;

use super::annotations::is_shown;
use crate::file::objects::{decode_text, follow, identity, is_named, items, resolve, text};
use crate::file::{Page, stream, trees};
use crate::layers::Layers;

/// Newer keys first. Each of the others was for one system.
const NAME_KEYS: [&str; 5] = ["UF", "F", "Unix", "Mac", "DOS"];

pub struct Files<'a> {
    xref: &'a XRef,
    /// Each file's specification, with the number of the page that shows it.
    shown: Vec<(Dict<'a>, Option<u32>)>,
    unshown: Vec<Dict<'a>>,
}

impl<'a> Files<'a> {
    /// Those of the document as a whole.
    pub fn of(xref: &'a XRef, catalog: &Dict<'a>) -> Self {
        let mut listed = Vec::new();
        if let Some(tree) = follow(xref, catalog, "Names").and_then(|names| follow(xref, &names, "EmbeddedFiles")) {
            trees::walk(xref, tree, "Names", |key, value| {
                let key = key.into_string().map(|key| decode_text(&key));
                listed.extend(resolve(xref, value).and_then(Object::into_dict).map(|file| (key, file)));
            });
        }
        listed.sort_by(|one, other| one.0.cmp(&other.0));
        // No viewer offers an associated file that is not listed as well.
        let unshown = items(catalog, "AF").filter_map(|item| resolve(xref, item)?.into_dict()).collect();
        Self { xref, shown: listed.into_iter().map(|(_, file)| (file, None)).collect(), unshown }
    }

    pub fn is_any_listed(&self) -> bool {
        !self.shown.is_empty()
    }

    pub fn add_page(&mut self, number: u32, page: &Page<'a>, layers: &mut Layers<'a>) {
        let (matrix, size) = page.frame();
        for annotation in items(&page.dict, "Annots").filter_map(|item| resolve(self.xref, item)?.into_dict()) {
            if is_named(&annotation, "Subtype", "FileAttachment")
                && let Some(file) = follow(self.xref, &annotation, "FS")
            {
                let bounds = matrix.bounds(annotation.get("Rect").unwrap_or_default());
                if is_shown(&annotation, bounds, Bounds::of_size(size), layers) {
                    self.shown.push((file, Some(number)));
                } else {
                    self.unshown.push(file);
                }
            }
        }
    }

    /// Offers each once, with its page if any annotation shows it.
    pub fn hand_over(mut self, outbox: &mut Outbox) -> Result {
        let (job, mut offered) = (outbox.job(), FxHashSet::default());
        let mut new_content = |file: &Dict<'a>| {
            let content = content(self.xref, file);
            offered.insert(content.as_ref().map_or_else(|| identity(file), |it| identity(it.dict()))).then_some(content)
        };
        self.shown.sort_by_key(|(_, page)| page.unwrap_or(u32::MAX));
        for (file, page) in &self.shown {
            let Some(content) = new_content(file) else { continue };
            outbox.offer(|| {
                let mut member = member(file, content, job);
                member.about.place = page.map(|section| Place { section, section_name: None, anchor: Anchor::Section });
                Ok(member)
            })?;
        }
        for file in &self.unshown {
            if let Some(content @ Some(_)) = new_content(file) {
                outbox.offer_concealed(|| Ok(member(file, content, job)))?;
            }
        }
        Ok(())
    }
}

fn content<'a>(xref: &'a XRef, file: &Dict<'a>) -> Option<Stream<'a>> {
    let streams = follow(xref, file, "EF")?;
    NAME_KEYS.iter().find_map(|key| resolve(xref, streams.get_raw(key)?)?.into_stream())
}

fn member<'a>(file: &Dict, content: Option<Stream<'a>>, job: &Job) -> Member<'a> {
    let most = usize::try_from(job.limits.attachment_bytes).unwrap_or(usize::MAX);
    let decoded =
        content.ok_or(Damage::MissingPart.into()).and_then(|it| stream::decode_start(&it, most.saturating_add(1), job));
    let member = decoded.and_then(|decoded| match decoded {
        _ if decoded.bytes.len() > most => Err(Limit::Input.into()),
        _ if decoded.is_whole => Ok(Member::whole(decoded.bytes)),
        _ => Err(Damage::Compression.into()),
    });
    let path = NAME_KEYS.iter().find_map(|key| text(file, key)).unwrap_or_default();
    Member::or_lost(member).named(path.rsplit(['/', '\\']).next().unwrap_or_default())
}
