//! The properties of a run of text that decide whether it can be seen, how it is set off, and what its characters are.

use std::borrow::Cow;

use super::{Paint, SymbolFont, Typeface};

#[derive(Clone, Copy)]
pub enum Size {
    Points(f32),
    OfParent(f32),
}

/// Where a run stands against its line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Script {
    #[default]
    Baseline,
    Raised,
    Lowered,
}

impl Script {
    /// Typesetters nudge text by less than this share of its size to line it up.
    const LEAST_SHIFT: f32 = 0.15;

    /// For a run that is moved up by this share of its size.
    pub fn at(rise: f32) -> Self {
        match rise {
            Self::LEAST_SHIFT.. => Self::Raised,
            _ if rise <= -Self::LEAST_SHIFT => Self::Lowered,
            _ => Self::Baseline,
        }
    }

    /// By the names in Office's XML.
    pub fn named(name: Option<&str>) -> Self {
        match name {
            Some("superscript") => Self::Raised,
            Some("subscript") => Self::Lowered,
            _ => Self::Baseline,
        }
    }

    /// By the numbers in its binary files.
    pub fn numbered(number: u32) -> Self {
        match number {
            1 => Self::Raised,
            2 => Self::Lowered,
            _ => Self::Baseline,
        }
    }
}

/// One layer of formatting, or several laid [`over`](Self::over) one another. `None` leaves a property to the layer below.
#[derive(Clone, Copy, Default)]
pub struct TextStyle {
    pub hidden: Option<bool>,
    pub struck: Option<bool>,
    pub struck_twice: Option<bool>,
    pub script: Option<Script>,
    pub bold: Option<bool>,
    pub italic: Option<bool>,
    pub typeface: Option<Typeface>,
    /// An automatic colour always contrasts, and so is `Unknown`.
    pub ink: Option<Paint>,
    /// The ink's, from 0 to 1.
    pub opacity: Option<f32>,
    pub shading: Option<Paint>,
    /// It lies over the shading.
    pub highlight: Option<Paint>,
    pub size: Option<Size>,
    /// For formats that give the scripts from Hebrew to Myanmar a size of their own.
    pub complex_points: Option<f32>,
    /// The letters' width, as a share of their usual one.
    pub width: Option<f32>,
    /// In points: what is added to each letter's width, and how far it stands above the line.
    pub tracking: Option<f32>,
    pub rise: Option<f32>,
    /// The colour of an outline, shadow or glow, which shows the letters even where their ink does not.
    pub halo: Option<Paint>,
    pub is_inserted: bool,
    pub is_deleted: bool,
    /// On a hidden paragraph mark, it lets a heading run on into its text.
    pub is_style_separator: bool,
}

impl TextStyle {
    #[must_use]
    #[inline]
    pub fn over(&self, lower: &Self) -> Self {
        Self {
            hidden: self.hidden.or(lower.hidden),
            struck: self.struck.or(lower.struck),
            struck_twice: self.struck_twice.or(lower.struck_twice),
            script: self.script.or(lower.script),
            bold: self.bold.or(lower.bold),
            italic: self.italic.or(lower.italic),
            typeface: self.typeface.or(lower.typeface),
            ink: self.ink.or(lower.ink),
            opacity: self.opacity.or(lower.opacity),
            shading: self.shading.or(lower.shading),
            highlight: self.highlight.or(lower.highlight),
            size: match (self.size, lower.size) {
                (Some(Size::OfParent(share)), Some(Size::Points(points))) => Some(Size::Points(share * points)),
                (own, lower) => own.or(lower),
            },
            complex_points: self.complex_points.or(lower.complex_points),
            width: self.width.or(lower.width),
            tracking: self.tracking.or(lower.tracking),
            rise: self.rise.or(lower.rise),
            halo: self.halo.or(lower.halo),
            is_inserted: self.is_inserted || lower.is_inserted,
            is_deleted: self.is_deleted || lower.is_deleted,
            is_style_separator: self.is_style_separator || lower.is_style_separator,
        }
    }

    /// Its tracked changes alone, for content that takes no formatting from the run that it hangs on.
    #[must_use]
    pub fn revisions(&self) -> Self {
        Self { is_inserted: self.is_inserted, is_deleted: self.is_deleted, ..Self::default() }
    }

    /// Those, and whether it is hidden: all that an equation takes from the run that it stands in.
    #[must_use]
    pub fn placing(&self) -> Self {
        Self { hidden: self.hidden, ..self.revisions() }
    }

    #[inline]
    pub fn is_hidden(&self) -> bool {
        self.hidden == Some(true)
    }

    pub fn symbol_font(&self) -> Option<SymbolFont> {
        self.typeface?.symbol_font()
    }

    /// Whether it is raised or lowered, by name or by position.
    #[inline]
    pub(super) fn placed_script(&self) -> Script {
        const USUAL_POINTS: f32 = 11.0;
        match (self.script.unwrap_or_default(), self.rise, self.size) {
            (Script::Baseline, Some(rise), Some(Size::Points(points))) => Script::at(rise / points),
            (Script::Baseline, Some(rise), _) => Script::at(rise / USUAL_POINTS),
            (script, ..) => script,
        }
    }

    /// `text` as its font makes it look.
    #[inline]
    pub fn shown<'t>(&self, text: &'t str) -> Cow<'t, str> {
        self.typeface.map_or(text.into(), |typeface| typeface.shown(text))
    }
}
