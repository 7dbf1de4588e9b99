//! MHT: a web page and its files in one MIME message, as browsers and Office save it.

use std::cell::RefCell;

use docmoat_model::prose::{Body, Flow};
use docmoat_model::{Answer, Job, Overview, Result};
use docmoat_protocol::{Damage, Format, LimitationCode};
use mail_parser::HeaderName;
use rustc_hash::{FxHashMap, FxHashSet};

use super::mime::{Part, Parts};
use crate::web::{Page, Resource, Site};

struct Archive<'a> {
    parts: &'a Parts<'a>,
    /// The page itself comes first.
    files: Vec<Part<'a>>,
    by_address: FxHashMap<String, usize>,
    written: RefCell<FxHashSet<usize>>,
}

/// A saved page is addressed to nobody and says where it came from, unlike a mail's body.
pub(super) fn is_archive(root: &Part, job: &Job) -> Result<bool> {
    if [HeaderName::To, HeaderName::Cc, HeaderName::Bcc].into_iter().any(|name| root.all(name).next().is_some()) {
        return Ok(false);
    }
    let within = Parts::new(job).within(root, 0)?;
    let page = if root.media_type == "multipart/related" { within.first().unwrap_or(root) } else { root };
    Ok(page.media_type == "text/html" && page.text(HeaderName::ContentLocation).is_some())
}

pub(super) fn open<'a>(root: Part<'a>, parts: &'a Parts<'a>, answer: &mut Answer) -> Result {
    let archive = Archive::open(root, parts)?;
    let page = archive.page()?;
    let mut body = Body::new(|flow| page.write_as_document(&archive, flow).and_then(|()| archive.report_damage(flow)));
    answer.serve(Overview::new(page.document(Format::Mht)), &mut body)
}

/// Writes an archive that is part of another document.
pub fn write(bytes: &[u8], flow: &mut Flow) -> Result {
    let parts = Parts::new(flow.sink.job);
    let archive = Archive::open(parts.open(bytes.trim_ascii_start(), 0)?, &parts)?;
    archive.page()?.write(&archive, flow)?;
    archive.report_damage(flow)
}

impl<'a> Archive<'a> {
    fn open(root: Part<'a>, parts: &'a Parts<'a>) -> Result<Self> {
        let mut files = parts.within(&root, 0)?;
        files.extend(files.is_empty().then_some(root));
        let page = files.iter().position(|file| file.media_type == "text/html").ok_or(Damage::MissingPart)?;
        files.swap(0, page);
        let mut by_address = FxHashMap::default();
        for (index, file) in files.iter().enumerate() {
            let (location, id) = (file.text(HeaderName::ContentLocation), file.text(HeaderName::ContentId));
            let addresses = location.into_iter().flat_map(|own| [own.into(), file_name(own).into()]);
            for address in addresses.chain(id.map(|id| format!("cid:{id}"))) {
                by_address.entry(address).or_insert(index);
            }
        }
        Ok(Self { parts, files, by_address, written: RefCell::new([0].into_iter().collect()) })
    }

    fn page(&self) -> Result<Page> {
        let Resource { bytes, label } = self.resource(0)?;
        Page::open(&bytes, label, false, self.parts.job)
    }

    fn report_damage(&self, flow: &mut Flow) -> Result {
        flow.sink.limitation_if(LimitationCode::DamageRepaired, self.parts.is_damaged.get())
    }

    fn resource(&self, index: usize) -> Result<Resource> {
        let file = &self.files[index];
        Ok(Resource { bytes: self.parts.content(file)?, label: file.encoding() })
    }

    /// An address that is relative to some folder is found by its last step.
    fn find(&self, address: &str, media_type: &str) -> Option<usize> {
        let found = self.by_address.get(address).or_else(|| self.by_address.get(file_name(address)));
        found.copied().filter(|&index| self.files[index].media_type.starts_with(media_type))
    }
}

fn file_name(address: &str) -> &str {
    address.rsplit('/').next().filter(|last| !last.is_empty()).unwrap_or(address)
}

impl Site for Archive<'_> {
    fn style_sheet(&self, address: &str) -> Result<Option<Resource>> {
        self.find(address, "text/css").map(|index| self.resource(index)).transpose()
    }

    fn picture(&self, address: &str) -> Option<Vec<u8>> {
        self.parts.content(&self.files[self.find(address, "image/")?]).ok()
    }

    fn framed_page(&self, address: &str) -> Result<Option<Resource>> {
        let Some(index) = self.find(address, "text/html") else { return Ok(None) };
        let is_new = self.written.borrow_mut().insert(index);
        Ok(Some(if is_new { self.resource(index)? } else { Resource::default() }))
    }
}
