//! The formatting that holds within a group, and the control words that change it.

use docmoat_model::prose::Role;
use docmoat_model::style::{Paint, Rgb, Script, TextStyle};

use super::characters::Charset;
use super::definitions::Definitions;
use super::layout::Layout;
use super::lexer::{Group, Item, Token};
use crate::word::{self, positive, set_complex_half_points, set_half_points, twips};

/// In half points.
const USUAL_RISE: i32 = 6;

#[derive(Clone, Copy, Default)]
pub struct State {
    pub look: TextStyle,
    pub paragraph: Paragraph,
    fonts: Fonts,
    shading: Shading,
    /// How many characters follow each Unicode escape.
    pub fallback: usize,
    /// Whether a field ends with this group.
    pub is_field: bool,
}

#[derive(Clone, Copy, Default)]
struct Fonts {
    usual: Option<i32>,
    double_byte: Option<i32>,
    is_double_byte: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Paragraph {
    style: i32,
    outline_role: Option<Role>,
    pub list: u32,
    pub list_depth: usize,
    /// Whether it has a bullet in the manner of Word 95 and WordPad.
    pub has_old_bullet: bool,
    pub table_depth: usize,
    pub shading: Shading,
    pub layout: Layout,
    pub is_drop_cap: bool,
}

impl Paragraph {
    pub fn role(&self, definitions: &Definitions) -> Role {
        self.outline_role.or_else(|| definitions.role(self.style)).unwrap_or(Role::Text)
    }
}

/// A pattern and its colours, which come in any order.
#[derive(Clone, Copy, Default)]
pub struct Shading {
    pub front: Option<Rgb>,
    pub back: Option<Rgb>,
    /// In hundredths of a percent.
    pub dots: i32,
}

impl Shading {
    pub fn paint(self) -> Paint {
        word::shading(self.front, self.back, self.dots as f32 / 10_000.0)
    }
}

impl State {
    pub fn new(definitions: &Definitions) -> Self {
        Self { fallback: definitions.fallback, ..Self::default() }
    }

    /// With a font that no table has, so that the document's code page applies.
    pub fn without_font(self) -> Self {
        Self { fonts: Fonts { usual: Some(i32::MIN), ..Fonts::default() }, ..self }
    }

    /// What a group's own control words give its text.
    pub fn look_of(group: Group, definitions: &Definitions) -> TextStyle {
        let mut state = Self::default();
        for item in group.items() {
            if let Item::Token(Token::Word(name, number)) = item {
                state.set(name, number, definitions);
            }
        }
        state.look
    }

    pub fn charset(&self, definitions: &Definitions) -> Charset {
        let of = |font| definitions.charset(definitions.font(font));
        let double_byte =
            if self.fonts.is_double_byte { self.fonts.double_byte.map(|font| of(Some(font))) } else { None };
        double_byte.filter(|charset| charset.is_double_byte()).unwrap_or_else(|| of(self.fonts.usual))
    }

    /// Takes a control word, and says whether it was one of formatting.
    pub fn set(&mut self, name: &[u8], number: Option<i32>, definitions: &Definitions) -> bool {
        let (is_on, value) = (number != Some(0), number.unwrap_or(0));
        let size = value.clamp(0, u16::MAX.into()) as u16;
        let Self { look, paragraph, fonts, shading, .. } = self;
        match name {
            b"plain" => (*look, *fonts, *shading) = Default::default(),
            b"f" => {
                fonts.usual = number;
                look.typeface = Some(definitions.font(number).typeface);
                fonts.double_byte = if fonts.is_double_byte { number } else { fonts.double_byte };
            }
            b"af" if fonts.is_double_byte => fonts.double_byte = number,
            b"loch" | b"hich" | b"dbch" => fonts.is_double_byte = name == b"dbch",
            b"uc" => self.fallback = size.into(),
            b"v" => look.hidden = Some(is_on),
            b"spv" => look.is_style_separator = true,
            b"strike" => look.struck = Some(is_on),
            b"striked" => look.struck_twice = Some(is_on),
            b"b" => look.bold = Some(is_on),
            b"i" => look.italic = Some(is_on),
            b"super" if is_on => look.script = Some(Script::Raised),
            b"sub" if is_on => look.script = Some(Script::Lowered),
            b"super" | b"sub" | b"nosupersub" => look.script = Some(Script::Baseline),
            b"revised" | b"mvt" => look.is_inserted = is_on,
            b"deleted" | b"mvf" => look.is_deleted = is_on,
            b"shad" | b"embo" | b"impr" => look.halo = is_on.then_some(Paint::Unknown),
            b"fs" => set_half_points(look, size),
            b"afs" => set_complex_half_points(look, size),
            b"charscalex" => look.width = positive(f32::from(size) / 100.0),
            b"cf" => look.ink = Some(Paint::or_unknown(definitions.colour(value))),
            b"highlight" => look.highlight = is_on.then(|| Paint::or_clear(definitions.colour(value))),
            b"cb" | b"chcbpat" | b"chcfpat" | b"chshdng" => {
                match name {
                    b"chshdng" => shading.dots = value,
                    b"chcfpat" => shading.front = definitions.colour(value),
                    _ => shading.back = definitions.colour(value),
                }
                look.shading = Some(shading.paint());
            }
            b"expnd" => look.tracking = Some(value as f32 / 4.0),
            b"expndtw" => look.tracking = Some(twips(value)),
            b"up" => look.rise = Some(number.unwrap_or(USUAL_RISE) as f32 / 2.0),
            b"dn" => look.rise = Some(number.unwrap_or(USUAL_RISE) as f32 / -2.0),
            b"pard" => *paragraph = Paragraph::default(),
            b"s" => paragraph.style = value,
            b"outlinelevel" => paragraph.outline_role = Some(Role::of_outline(value as u32)),
            b"ls" => paragraph.list = value as u32,
            b"ilvl" => paragraph.list_depth = size.into(),
            b"intbl" => paragraph.table_depth = paragraph.table_depth.max(1),
            b"itap" => paragraph.table_depth = size.into(),
            b"cbpat" => paragraph.shading.back = definitions.colour(value),
            b"cfpat" => paragraph.shading.front = definitions.colour(value),
            b"shading" => paragraph.shading.dots = value,
            b"dropcapt" => paragraph.is_drop_cap = is_on,
            _ => return paragraph.layout.set(name, number),
        }
        true
    }
}
