//! An Office Open XML package: parts, and the relationships by which they are found.

use docmoat_model::container::{Zip, resolve};
use docmoat_model::geometry::Bounds;
use docmoat_model::prose::WriteFragment;
use docmoat_model::scene::{Gallery, Picture};
use docmoat_model::xml::{Node, Tree, Xml};
use docmoat_model::{Artwork, Member, Object, Objects, Result, caps, ignore_damage};
use docmoat_protocol::{FileType, Limit};
use docmoat_vision::picture::thumbnail;
use memchr::memmem;
use rustc_hash::FxHashSet;

const CONTENT_TYPES: &str = "[Content_Types].xml";

/// How the content type of a package's main part ends.
const MAIN_PARTS: [(&str, FileType); 15] = [
    ("wordprocessingml.document.main", FileType::Docx),
    ("ms-word.document.macroEnabled.main", FileType::Docm),
    ("wordprocessingml.template.main", FileType::Dotx),
    ("ms-word.template.macroEnabledTemplate.main", FileType::Dotm),
    ("spreadsheetml.sheet.main", FileType::Xlsx),
    ("ms-excel.sheet.macroEnabled.main", FileType::Xlsm),
    ("spreadsheetml.template.main", FileType::Xltx),
    ("ms-excel.template.macroEnabled.main", FileType::Xltm),
    ("ms-excel.sheet.binary.macroEnabled.main", FileType::Xlsb),
    ("presentationml.presentation.main", FileType::Pptx),
    ("ms-powerpoint.presentation.macroEnabled.main", FileType::Pptm),
    ("presentationml.slideshow.main", FileType::Ppsx),
    ("ms-powerpoint.slideshow.macroEnabled.main", FileType::Ppsm),
    ("presentationml.template.main", FileType::Potx),
    ("ms-powerpoint.template.macroEnabled.main", FileType::Potm),
];

/// Where writers that leave out the package's own relationships put the main part.
const USUAL_MAIN_PARTS: [(&str, FileType); 4] = [
    ("word/document.xml", FileType::Docx),
    ("xl/workbook.xml", FileType::Xlsx),
    ("xl/workbook.bin", FileType::Xlsb),
    ("ppt/presentation.xml", FileType::Pptx),
];
const USUAL_FOLDERS: [(&str, FileType); 3] =
    [("word/", FileType::Docx), ("xl/", FileType::Xlsx), ("ppt/", FileType::Pptx)];

pub fn detect(zip: &Zip) -> Option<FileType> {
    let usual = || USUAL_MAIN_PARTS.iter().find(|(name, _)| zip.has(name)).map(|part| part.1);
    declared_type(&zip.declaration(CONTENT_TYPES)).or_else(usual)
}

/// What a package is that has these content types.
pub fn declared_type(content_types: &[u8]) -> Option<FileType> {
    MAIN_PARTS.iter().find(|(ending, _)| memmem::find(content_types, ending.as_bytes()).is_some()).map(|part| part.1)
}

/// A package that neither declares a known main part nor has one in the usual place.
pub fn detect_other(zip: &Zip) -> Option<FileType> {
    let folder = USUAL_FOLDERS.iter().find(|(folder, _)| zip.names().any(|name| name.starts_with(folder)));
    (zip.has(CONTENT_TYPES) || zip.has("_rels/.rels"))
        .then(|| folder.map_or(FileType::OfficePackage, |folder| folder.1))
}

pub struct Package<'a> {
    pub zip: &'a Zip<'a>,
    /// The package's own relationships.
    pub root: Part,
    /// The document, workbook or presentation.
    pub main: Part,
    pub write_fragment: WriteFragment,
    /// It lies within another, and is gone by the time that objects are handed over.
    pub is_chunk: bool,
    gallery: Gallery,
}

/// A part's name and what it refers to.
#[derive(Default)]
pub struct Part {
    pub name: String,
    relationships: Vec<Relationship>,
    /// Indices of `relationships`, sorted by id.
    by_id: Vec<usize>,
}

pub struct Relationship {
    pub id: String,
    /// The last step of its type, such as `styles`, which Strict and Transitional share.
    pub kind: String,
    /// A part's name, or an address as it is written.
    pub target: String,
    pub is_external: bool,
}

impl<'a> Package<'a> {
    /// The package in `zip`, if it has a main part.
    pub fn open(zip: &'a Zip<'a>, write_fragment: WriteFragment) -> Result<Option<Self>> {
        let root = Part::open(zip, "")?;
        let named =
            root.all_of("officeDocument").chain(USUAL_MAIN_PARTS.map(|(name, _)| name)).find(|name| zip.has(name));
        let Some(main) = named.map(|name| Part::open(zip, name)).transpose()? else { return Ok(None) };
        Ok(Some(Self { zip, root, main, write_fragment, is_chunk: false, gallery: Gallery::default() }))
    }

    /// Reads the relationships of the part `name`.
    pub fn part(&self, name: &str) -> Result<Part> {
        Part::open(self.zip, name)
    }

    /// A part to stream.
    pub fn xml(&self, name: &str) -> Result<Xml<'a>> {
        Xml::open(self.zip, name)
    }

    /// A small part, whole.
    pub fn tree(&self, name: &str) -> Result<Tree> {
        self.xml(name)?.into_tree()
    }

    /// A small part, whole, with its relationships.
    pub fn whole(&self, name: &str) -> Result<(Part, Tree)> {
        Part::whole(self.zip, name)
    }

    /// As [`Package::whole`], for a part whose relationships matter only where it names them.
    pub fn leaf(&self, name: &str) -> Result<(Part, Tree)> {
        let tree = self.tree(name)?;
        let bare = || Ok(Part { name: name.to_owned(), ..Part::default() });
        Ok((if tree.root().holds_relationships() { self.part(name) } else { bare() }?, tree))
    }

    /// The picture in the part `name`, which is read when a text first touches it.
    pub fn picture(&self, name: &str) -> Picture<'_> {
        let zip = self.zip;
        self.gallery.picture(name.into(), move |name| thumbnail(&zip.job.peek(|| zip.read(name)).ok()?, zip.job))
    }

    /// The picture in the part `name`, of which `crop` is shown.
    pub fn artwork(&self, name: Option<&str>, crop: Bounds) -> Artwork {
        name.and_then(|name| self.zip.read(name).ok()).map_or(Artwork::Absent, |file| Artwork::File(file, crop))
    }

    /// The file of a chart or an equation, which is held whole.
    pub fn small_object(&self, name: &str) -> Result<Option<Vec<u8>>> {
        let fits = self.zip.size(name).is_some_and(|size| size <= caps::CHART_BYTES);
        if fits { ignore_damage(self.zip.read(name)) } else { Ok(None) }
    }

    /// The embedded object in the part `name`.
    pub fn object(&self, name: &str) -> Object {
        if self.is_chunk {
            Object::Inline(Member::or_lost(Objects::open(self, name)).into())
        } else {
            Object::Stored(name.into())
        }
    }

    pub fn has_macros(&self) -> bool {
        self.main.first_of("vbaProject").is_some()
    }
}

impl Objects for Package<'_> {
    /// A chart's own workbook is read as that chart.
    fn stored(&self) -> Vec<String> {
        let mut names: Vec<&str> = self.zip.names().filter(|name| name.contains("/embeddings/")).collect();
        if !names.is_empty() {
            let charts = self.zip.names().filter(|name| name.contains("/charts/") && name.ends_with(".xml"));
            let targets =
                charts.filter_map(|name| self.zip.job.peek(|| self.part(name)).ok()).flat_map(|it| it.relationships);
            let charted: FxHashSet<String> = targets.map(|found| found.target.to_ascii_lowercase()).collect();
            names.retain(|name| !charted.contains(*name));
        }
        names.sort_unstable();
        names.into_iter().map(String::from).collect()
    }

    fn open(&self, name: &str) -> Result<Member<'static>> {
        if self.zip.size(name).is_some_and(|size| size > self.zip.job.limits.attachment_bytes) {
            return Err(Limit::Input.into());
        }
        let member = Member::of_object_file(self.zip.read(name)?, self.zip.job)?;
        // Any part that wraps a file is called oleObject1.bin or the like.
        Ok(member.named(name.rsplit('/').next().filter(|own| !own.ends_with(".bin")).unwrap_or_default()))
    }
}

impl Part {
    pub fn whole(zip: &Zip, name: &str) -> Result<(Self, Tree)> {
        let tree = Xml::open(zip, name)?.into_tree()?;
        Ok((Self::open(zip, name)?, tree))
    }

    fn open(zip: &Zip, name: &str) -> Result<Self> {
        let (folder, file) = name.split_at(name.rfind('/').map_or(0, |slash| slash + 1));
        let listing = [folder, "_rels/", file, ".rels"].concat();
        let mut relationships = Vec::new();
        if zip.has(&listing) {
            let mut xml = Xml::open(zip, &listing)?;
            let root = xml.scope();
            while let Some(element) = xml.child(root)? {
                relationships.extend(Relationship::new(element, name));
            }
        }
        let mut by_id: Vec<usize> = (0..relationships.len()).collect();
        by_id.sort_by_key(|&index| &relationships[index].id);
        Ok(Self { name: name.to_owned(), relationships, by_id })
    }

    pub fn relationships(&self) -> &[Relationship] {
        &self.relationships
    }

    pub fn get(&self, id: &str) -> Option<&Relationship> {
        let first = self.by_id.partition_point(|&index| self.relationships[index].id.as_str() < id);
        self.by_id.get(first).map(|&index| &self.relationships[index]).filter(|found| found.id == id)
    }

    /// The name of the part that `id` leads to.
    pub fn target(&self, id: &str) -> Option<&str> {
        self.get(id).filter(|found| !found.is_external).map(|found| found.target.as_str())
    }

    /// The names of the parts of one kind.
    pub fn all_of(&self, kind: &str) -> impl Iterator<Item = &str> {
        let is_wanted = move |found: &&Relationship| !found.is_external && found.kind.eq_ignore_ascii_case(kind);
        self.relationships.iter().filter(is_wanted).map(|found| found.target.as_str())
    }

    pub fn first_of(&self, kind: &str) -> Option<&str> {
        self.all_of(kind).next()
    }
}

impl Relationship {
    fn new(element: Node, from: &str) -> Option<Self> {
        let (id, target) = (element.keyword("Id")?.to_owned(), element.attribute("Target")?);
        let kind = element.keyword("Type")?.rsplit('/').next()?.to_owned();
        let is_external = kind == "hyperlink" || element.keyword("TargetMode") == Some("External");
        let target = if is_external { target.into_owned() } else { resolve(from, &target) };
        Some(Self { id, kind, target, is_external })
    }
}
