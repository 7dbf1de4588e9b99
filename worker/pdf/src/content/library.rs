//! The fonts, forms and other resources that content names, each loaded once and kept from page to page.

use std::borrow::Cow;
use std::cell::RefCell;
use std::rc::Rc;

use docmoat_layout::geometry::Matrix;
use docmoat_model::{Job, Result};
use hayro_syntax::object::{Array, Dict, Name, ObjRef, Object, Stream};
use rustc_hash::FxHashMap;

use super::state::{Change, Space};
use crate::file::objects::{follow, identity, is_named};
use crate::file::stream;
use crate::font::{Font, Predefined};
use crate::layers::Layers;
use crate::lexer::{Lexer, Token};

/// Past any of these the library starts afresh, so that memory does not grow with the pages read.
const MOST_FONTS: usize = 1000;
const MOST_DICTIONARIES: usize = 1000;
const MOST_FORM_BYTES: usize = 32 << 20;
const MOST_FONT_BYTES: usize = 64 << 20;
/// What a kept form takes besides its content.
const FORM_OVERHEAD: usize = 1024;

type ByName<T> = RefCell<FxHashMap<Box<[u8]>, T>>;

struct Dicts<'a> {
    fonts: Dict<'a>,
    x_objects: Dict<'a>,
    ext_g_states: Dict<'a>,
    color_spaces: Dict<'a>,
    properties: Dict<'a>,
    patterns: Dict<'a>,
}

/// One resource dictionary, with what has been looked up in it.
pub struct Resources<'a> {
    dicts: Dicts<'a>,
    fonts: ByName<Option<usize>>,
    changes: ByName<Change>,
    spaces: ByName<Space>,
    rich_patterns: ByName<bool>,
}

impl<'a> Resources<'a> {
    pub fn space(&self, name: &[u8]) -> Space {
        let defined = || Ok(self.space_definition(name).and_then(Space::of).unwrap_or(Space::Other));
        Space::named(name).or_else(|| remember(&self.spaces, name, defined).ok()).unwrap_or(Space::Other)
    }

    pub fn space_definition(&self, name: &[u8]) -> Option<Object<'a>> {
        self.dicts.color_spaces.get(Name::new(name)?)
    }

    pub fn properties(&self, name: &[u8]) -> Option<Dict<'a>> {
        self.dicts.properties.get(Name::new(name)?)
    }
}

fn remember<T: Copy>(known: &ByName<T>, name: &[u8], load: impl FnOnce() -> Result<T>) -> Result<T> {
    if let Some(found) = known.borrow().get(name) {
        return Ok(*found);
    }
    let loaded = load()?;
    known.borrow_mut().insert(name.into(), loaded);
    Ok(loaded)
}

#[derive(Clone)]
pub enum External<'a> {
    Form(Rc<Form<'a>>),
    Picture {
        is_opaque: bool,
        reference: ObjRef,
    },
    /// PostScript, or a picture on a layer that is off.
    Nothing,
}

pub struct Form<'a> {
    pub identity: usize,
    pub content: Cow<'a, [u8]>,
    pub is_whole: bool,
    pub matrix: Matrix,
    pub bounds: Option<[f64; 4]>,
    pub resources: Option<Rc<Resources<'a>>>,
    pub is_group: bool,
    pub is_off: bool,
}

pub struct Library<'a> {
    pub job: &'a Job<'a>,
    pub layers: Layers<'a>,
    pub fonts: Vec<Font<'a>>,
    pub predefined: Predefined,
    font_by_identity: FxHashMap<usize, usize>,
    font_by_reference: FxHashMap<ObjRef, usize>,
    externals: FxHashMap<ObjRef, External<'a>>,
    form_bytes: usize,
    font_bytes: usize,
    /// Writers often give all pages one dictionary that names every picture in the file.
    resources: FxHashMap<usize, Rc<Resources<'a>>>,
    dicts: FxHashMap<ObjRef, Dict<'a>>,
}

impl<'a> Library<'a> {
    pub fn new(job: &'a Job, layers: Layers<'a>) -> Self {
        Self {
            job,
            layers,
            fonts: Vec::new(),
            predefined: Predefined::default(),
            font_by_identity: FxHashMap::default(),
            font_by_reference: FxHashMap::default(),
            externals: FxHashMap::default(),
            form_bytes: 0,
            font_bytes: 0,
            resources: FxHashMap::default(),
            dicts: FxHashMap::default(),
        }
    }

    /// Comes between pages, when nothing refers to a font.
    pub fn trim(&mut self) {
        if self.fonts.len() > MOST_FONTS || self.form_bytes > MOST_FORM_BYTES || self.font_bytes > MOST_FONT_BYTES {
            self.fonts.clear();
            self.font_by_identity.clear();
            self.font_by_reference.clear();
            self.externals.clear();
            self.resources.clear();
            self.form_bytes = 0;
            self.font_bytes = 0;
        }
        if self.resources.len() + self.dicts.len() > MOST_DICTIONARIES {
            self.resources.clear();
            self.dicts.clear();
        }
    }

    /// The resources that `provider` has.
    pub fn resources(&mut self, provider: &Dict<'a>) -> Rc<Resources<'a>> {
        let shared = provider.get_ref("Resources").map(|_| self.dict(provider, "Resources"));
        let key = identity(shared.as_ref().unwrap_or(provider));
        if let Some(known) = self.resources.get(&key) {
            return Rc::clone(known);
        }
        let all = shared.unwrap_or_else(|| self.dict(provider, "Resources"));
        let [fonts, x_objects, ext_g_states, color_spaces, properties, patterns] =
            ["Font", "XObject", "ExtGState", "ColorSpace", "Properties", "Pattern"].map(|kind| self.dict(&all, kind));
        let dicts = Dicts { fonts, x_objects, ext_g_states, color_spaces, properties, patterns };
        let resources = Resources {
            dicts,
            fonts: ByName::default(),
            changes: ByName::default(),
            spaces: ByName::default(),
            rich_patterns: ByName::default(),
        };
        Rc::clone(self.resources.entry(key).or_insert(Rc::new(resources)))
    }

    fn dict(&mut self, owner: &Dict<'a>, key: &str) -> Dict<'a> {
        let load = || follow(self.layers.xref, owner, key).unwrap_or_default();
        match owner.get_ref(key) {
            Some(reference) => self.dicts.entry(reference).or_insert_with(load).clone(),
            None => load(),
        }
    }

    /// The index of a font in [`Self::fonts`], unless it is missing.
    pub fn font(&mut self, resources: &Resources<'a>, name: &[u8]) -> Result<Option<usize>> {
        remember(&resources.fonts, name, || {
            let (fonts, Some(key)) = (&resources.dicts.fonts, Name::new(name)) else { return Ok(None) };
            let reference = fonts.get_ref(&key);
            if let Some(index) = reference.and_then(|reference| self.font_by_reference.get(&reference)) {
                return Ok(Some(*index));
            }
            let index = fonts.get(&key).map(|dict| self.load_font(&dict)).transpose()?;
            self.font_by_reference.extend(reference.zip(index));
            Ok(index)
        })
    }

    /// An empty dictionary gives Helvetica, which viewers put in place of a missing font.
    pub fn load_font(&mut self, dict: &Dict<'a>) -> Result<usize> {
        if let Some(index) = self.font_by_identity.get(&identity(dict)) {
            return Ok(*index);
        }
        if let Some(outlines) = &mut self.fonts.push_mut(Font::new(dict, &mut self.predefined, self.job)?).outlines {
            self.font_bytes += outlines.bytes;
            if self.font_bytes > 2 * MOST_FONT_BYTES {
                outlines.drop_source();
            }
        }
        self.font_by_identity.insert(identity(dict), self.fonts.len() - 1);
        Ok(self.fonts.len() - 1)
    }

    pub fn change(&mut self, resources: &Resources<'a>, name: &[u8]) -> Result<Change> {
        remember(&resources.changes, name, || {
            let found = Name::new(name).and_then(|key| resources.dicts.ext_g_states.get::<Dict>(key));
            let Some(dict) = found else { return Ok(Change::default()) };
            let font = match dict.get::<Array>("Font").and_then(|font| font.iter::<(Dict, f64)>().next()) {
                Some((font, size)) => Some((self.load_font(&font)?, size)),
                None => None,
            };
            Ok(Change::new(&dict, font))
        })
    }

    /// Whether a pattern's tile shows text or an XObject, as a hatching does not.
    pub fn is_rich_pattern(&self, resources: &Resources<'a>, name: &[u8]) -> Result<bool> {
        remember(&resources.rich_patterns, name, || {
            let tile = Name::new(name).and_then(|key| resources.dicts.patterns.get::<Stream>(key));
            let Some(tile) = tile else { return Ok(false) };
            let content = stream::decode(&tile, self.job)?.bytes;
            let mut lexer = Lexer::new(&content);
            Ok(std::iter::from_fn(|| lexer.next()).any(|token| matches!(token, Token::Word(b"Tj" | b"TJ" | b"Do"))))
        })
    }

    /// An XObject, unless it is missing, and whether it was already loaded.
    pub fn external(&mut self, resources: &Resources<'a>, name: &[u8]) -> Result<Option<(External<'a>, bool)>> {
        let Some(reference) = Name::new(name).and_then(|key| resources.dicts.x_objects.get_ref(key)) else {
            return Ok(None);
        };
        if let Some(known) = self.externals.get(&reference) {
            return Ok(Some((known.clone(), true)));
        }
        let Some(stream) = self.layers.xref.get::<Stream>(reference.into()) else { return Ok(None) };
        let dict = stream.dict();
        let external = if is_named(dict, "Subtype", "Image") {
            let has_holes = ["SMask", "Mask", "SMaskInData"].into_iter().any(|key| dict.contains_key(key));
            let is_opaque = !has_holes && dict.get("ImageMask") != Some(true);
            if self.layers.hides(dict) { External::Nothing } else { External::Picture { is_opaque, reference } }
        } else if is_named(dict, "Subtype", "PS") {
            External::Nothing
        } else {
            External::Form(Rc::new(self.form(&stream)?))
        };
        if let External::Form(form) = &external {
            self.form_bytes += form.content.len() + FORM_OVERHEAD;
        }
        if self.form_bytes <= 2 * MOST_FORM_BYTES {
            self.externals.insert(reference, external.clone());
        }
        Ok(Some((external, false)))
    }

    pub fn form(&mut self, stream: &Stream<'a>) -> Result<Form<'a>> {
        let (dict, decoded) = (stream.dict(), stream::decode(stream, self.job)?);
        Ok(Form {
            identity: identity(dict),
            content: decoded.bytes,
            is_whole: decoded.is_whole,
            matrix: dict.get("Matrix").map_or(Matrix::IDENTITY, Matrix),
            bounds: dict.get("BBox"),
            resources: dict.contains_key("Resources").then(|| self.resources(dict)),
            is_group: dict.contains_key("Group"),
            is_off: self.layers.hides(dict),
        })
    }
}
