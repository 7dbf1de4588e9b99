//! A document's parts, whether they are entries, encrypted entries or stretches of one file.

use std::borrow::Cow;

use base64::prelude::{BASE64_STANDARD, Engine};
use docmoat_model::container::Zip;
use docmoat_model::xml::{Node, NodeId, Tree, Xml};
use docmoat_model::{Job, Overview, Result, ignore_damage, iso_timestamp};
use docmoat_protocol::{Damage, Document, Format, LimitationCode};
use memchr::memmem;
use rustc_hash::FxHashMap;

use super::encryption;

pub const CONTENT: &str = "content.xml";
pub const STYLES: &str = "styles.xml";
pub const MANIFEST: &str = "META-INF/manifest.xml";
const META: &str = "meta.xml";
/// Since LibreOffice 24.8, a password seals the whole package into this one entry.
const INNER_PACKAGE: &str = "encrypted-package";

pub struct Package<'a> {
    pub job: &'a Job<'a>,
    source: Source<'a>,
    /// The manifest, and its entries for the encrypted parts by their names in lower case.
    encrypted: Option<(Tree, FxHashMap<String, NodeId>)>,
}

enum Source<'a> {
    Zip(&'a Zip<'a>),
    Flat(&'a [u8]),
}

pub enum Part<'a> {
    Entry(&'a Zip<'a>, String),
    Bytes(Cow<'a, [u8]>, &'a Job<'a>),
}

impl Part<'_> {
    pub fn xml(&self) -> Result<Xml<'_>> {
        match self {
            Self::Entry(zip, name) => Xml::open(zip, name),
            Self::Bytes(bytes, job) => Xml::from_bytes(bytes, job),
        }
    }
}

impl<'a> Package<'a> {
    /// Old manifests have a doctype, and only encryption makes one worth parsing.
    pub fn open(zip: &'a Zip<'a>) -> Result<Self> {
        let manifest = ignore_damage(zip.read(MANIFEST))?.filter(|own| memmem::find(own, b"encryption-data").is_some());
        let index = |manifest: Tree| {
            let entries = manifest.root().children().filter(|entry| entry.child("encryption-data").is_some());
            let by_name = entries.filter_map(|own| Some((own.attribute("full-path")?.to_ascii_lowercase(), own.id())));
            let by_name = by_name.collect();
            (manifest, by_name)
        };
        let manifest = manifest.map(|bytes| Xml::from_bytes(&bytes, zip.job)?.into_tree()).transpose()?;
        Ok(Self { job: zip.job, source: Source::Zip(zip), encrypted: manifest.map(index) })
    }

    pub fn flat(bytes: &'a [u8], job: &'a Job<'a>) -> Self {
        Self { job, source: Source::Flat(bytes), encrypted: None }
    }

    pub fn inner_package(&self) -> Result<Option<Vec<u8>>> {
        self.decrypted(INNER_PACKAGE)
    }

    /// A flat file stands for each of the three main parts, since its root has the children of all of them.
    pub fn part(&self, name: &str) -> Result<Part<'a>> {
        match self.source {
            Source::Flat(bytes) if [CONTENT, STYLES, META].contains(&name) => Ok(Part::Bytes(bytes.into(), self.job)),
            Source::Flat(_) => Err(Damage::MissingPart.into()),
            Source::Zip(zip) => Ok(match self.decrypted(name)? {
                Some(bytes) => Part::Bytes(bytes.into(), self.job),
                None => Part::Entry(zip, name.into()),
            }),
        }
    }

    /// The file of a `draw:image` or the like.
    pub fn picture(&self, image: Node) -> Option<Vec<u8>> {
        match image.child("binary-data") {
            Some(data) => BASE64_STANDARD.decode(data.text().replace(|it: char| it.is_ascii_whitespace(), "")).ok(),
            None => self.file(&image.attribute("href")?),
        }
    }

    pub fn file(&self, name: &str) -> Option<Vec<u8>> {
        match self.part(name.trim_start_matches("./")).ok()? {
            Part::Entry(zip, name) => zip.read(&name).ok(),
            Part::Bytes(bytes, _) => Some(bytes.into()),
        }
    }

    /// Its entries' names, in lower case.
    pub fn names(&self) -> impl Iterator<Item = &'a str> {
        let zip = if let Source::Zip(zip) = self.source { Some(zip) } else { None };
        zip.into_iter().flat_map(Zip::names)
    }

    pub fn has(&self, name: &str) -> bool {
        match self.source {
            Source::Flat(_) => name == STYLES,
            Source::Zip(zip) => zip.has(name),
        }
    }

    fn decrypted(&self, name: &str) -> Result<Option<Vec<u8>>> {
        let (Source::Zip(zip), Some((manifest, entries))) = (&self.source, &self.encrypted) else { return Ok(None) };
        let entry = entries.get(&name.to_ascii_lowercase());
        entry.map(|&entry| encryption::decrypt(manifest.node(entry), zip.read(name)?, self.job)).transpose()
    }

    pub fn overview(&self, format: Format, section_count: u32) -> Result<Overview> {
        let mut document = Document::new(format, section_count);
        ignore_damage(self.describe(&mut document))?;
        let is_macro = |name: &str| {
            (name.starts_with("basic/") || name.starts_with("scripts/"))
                && !name.ends_with("-lc.xml")
                && !name.ends_with("-lb.xml")
        };
        let has_macros = match self.source {
            Source::Zip(zip) => zip.names().any(is_macro),
            Source::Flat(bytes) => memmem::find(bytes, b":source-code>").is_some(),
        };
        Ok(Overview::new(document).with(LimitationCode::MacrosNotRead, has_macros))
    }

    fn describe(&self, document: &mut Document) -> Result {
        let part = self.part(META)?;
        let mut xml = part.xml()?;
        let root = xml.scope();
        if xml.child(root)?.is_some_and(|first| first.local_name() == "meta") {
            let meta = xml.tree()?;
            let text = |name| meta.child(name).map(|property| property.text().into_owned());
            document.title = text("title");
            document.author = text("initial-creator").or_else(|| text("creator"));
            document.created = text("creation-date").as_deref().and_then(iso_timestamp);
            document.modified = text("date").as_deref().and_then(iso_timestamp);
        }
        Ok(())
    }
}
