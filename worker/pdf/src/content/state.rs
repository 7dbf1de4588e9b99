//! The graphics state, as far as it bears on text and on what hides text.

use docmoat_layout::geometry::Matrix;
use docmoat_layout::page::{Bounds, Color, Span};
use docmoat_model::style::is_faint;
use hayro::hayro_interpret::Function;
use hayro_syntax::object::{Array, Dict, MaybeRef, Name, Object, Stream};

use crate::canvas::{Ink, Paint, PaintKind};

/// A box that is thinner than this, in points, hides no legible glyph.
const THINNEST_COVER: f32 = 0.7;

#[derive(Clone, Copy)]
pub struct State {
    pub matrix: Matrix,
    pub clip: Bounds,
    /// The clip is all of `clip`, and not some shape within it.
    pub is_clip_box: bool,
    /// That shape among the canvas's points. Empty if it is not known.
    pub clip_path: Span,
    pub fill: Brush,
    pub stroke: Brush,
    pub line_width: f64,
    pub is_dashed: bool,
    pub is_blended: bool,
    pub is_masked: bool,
    /// A transfer function changes its colours.
    pub is_transferred: bool,
    /// What the transparency groups around this content do to it.
    pub group_opacity: f32,
    pub is_group_mixed: bool,
    pub text: TextState,
}

#[derive(Clone, Copy)]
pub struct TextState {
    pub font: Option<usize>,
    pub size: f64,
    pub letter_spacing: f64,
    pub word_spacing: f64,
    pub stretch: f64,
    pub leading: f64,
    pub rise: f64,
    pub mode: u8,
}

impl State {
    pub fn new(matrix: Matrix, clip: Bounds) -> Self {
        let brush = Brush { space: Space::Process, color: Some([0; 3]), opacity: 1.0 };
        let text = TextState {
            font: None,
            size: 1.0,
            letter_spacing: 0.0,
            word_spacing: 0.0,
            stretch: 1.0,
            leading: 0.0,
            rise: 0.0,
            mode: 0,
        };
        Self {
            matrix,
            clip,
            is_clip_box: true,
            clip_path: Span::default(),
            fill: brush,
            stroke: brush,
            line_width: 1.0,
            is_dashed: false,
            is_blended: false,
            is_masked: false,
            is_transferred: false,
            group_opacity: 1.0,
            is_group_mixed: false,
            text,
        }
    }

    /// Whether paint mixes with what is under it in some way that is not followed.
    pub fn is_mixed(&self) -> bool {
        self.is_blended || self.is_masked || self.is_transferred || self.is_group_mixed
    }

    pub fn ink(&self, brush: &Brush) -> Ink {
        let opacity = brush.opacity * self.group_opacity;
        match brush.color {
            _ if is_faint(opacity) || brush.space == Space::Nothing => Ink::None,
            Some(color) if !self.is_mixed() => Ink::Plain(color, opacity),
            _ => Ink::Unknown,
        }
    }

    /// What `brush` leaves within `bounds`, which it fills to the edges if `is_solid`.
    pub fn paint(&self, brush: &Brush, bounds: Bounds, kind: PaintKind, is_solid: bool) -> Paint {
        let path = self.clip_path;
        if self.is_mixed() {
            return Paint { kind, path, ..Paint::unknown(bounds) };
        }
        let opacity = brush.opacity * self.group_opacity;
        let is_cover = is_solid
            && brush.space != Space::Pattern
            && is_faint(1.0 - opacity)
            && (self.is_clip_box || !path.range().is_empty())
            && bounds.width().min(bounds.height()) > THINNEST_COVER;
        Paint { color: brush.color, is_cover, opacity, kind, path, bounds }
    }

    /// A group is painted afresh, and then put on the page with the opacity and blending that held outside it.
    pub fn enter_group(&mut self) {
        self.is_group_mixed = self.is_mixed();
        self.group_opacity *= self.fill.opacity;
        self.fill.opacity = 1.0;
        self.stroke.opacity = 1.0;
        self.is_blended = false;
        self.is_masked = false;
    }

    pub fn apply(&mut self, change: &Change) {
        self.fill.opacity = change.fill_opacity.unwrap_or(self.fill.opacity);
        self.stroke.opacity = change.stroke_opacity.unwrap_or(self.stroke.opacity);
        self.line_width = change.line_width.unwrap_or(self.line_width);
        self.is_dashed = change.is_dashed.unwrap_or(self.is_dashed);
        self.is_blended = change.is_blended.unwrap_or(self.is_blended);
        self.is_masked = change.is_masked.unwrap_or(self.is_masked);
        self.is_transferred = change.is_transferred.unwrap_or(self.is_transferred);
        if let Some((font, size)) = change.font {
            self.text.font = Some(font);
            self.text.size = size;
        }
    }
}

/// What an `ExtGState` dictionary sets.
#[derive(Clone, Copy, Default)]
pub struct Change {
    fill_opacity: Option<f32>,
    stroke_opacity: Option<f32>,
    line_width: Option<f64>,
    is_dashed: Option<bool>,
    is_blended: Option<bool>,
    is_masked: Option<bool>,
    is_transferred: Option<bool>,
    font: Option<(usize, f64)>,
}

impl Change {
    pub fn new(dict: &Dict, font: Option<(usize, f64)>) -> Self {
        let blend = dict.get::<Name>("BM").or_else(|| dict.get::<Array>("BM")?.iter().next());
        let mask = dict.get_raw::<Object>("SMask");
        Self {
            fill_opacity: dict.get("ca"),
            stroke_opacity: dict.get("CA"),
            line_width: dict.get("LW"),
            is_dashed: dict.get::<Array>("D").map(|dash| dash.iter::<Vec<f32>>().any(|lengths| !lengths.is_empty())),
            is_blended: blend.map(|mode| !matches!(&*mode, b"Normal" | b"Compatible")),
            is_masked: mask.map(|mask| !matches!(mask, MaybeRef::NotRef(Object::Name(_) | Object::Null(_)))),
            is_transferred: dict.get::<Object>("TR2").or_else(|| dict.get("TR")).map(|it| it.into_name().is_none()),
            font,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Brush {
    pub space: Space,
    /// `None` where it cannot be told.
    pub color: Option<Color>,
    pub opacity: f32,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Space {
    /// Grey, RGB or CMYK, by the number of components.
    Process,
    BlackInk,
    /// Inks of which only their absence has a known colour.
    Spot,
    /// The ink named `None`.
    Nothing,
    /// It may have holes.
    Pattern,
    Other,
}

impl Space {
    pub fn named(name: &[u8]) -> Option<Self> {
        match name {
            b"DeviceGray" | b"DeviceRGB" | b"DeviceCMYK" | b"CalGray" | b"CalRGB" => Some(Self::Process),
            b"Pattern" => Some(Self::Pattern),
            _ => None,
        }
    }

    pub fn of(definition: Object) -> Option<Self> {
        let mut parts = match definition {
            Object::Name(name) => return Self::named(&name),
            other => other.into_array()?.flex_iter(),
        };
        match &*parts.next::<Name>()? {
            // A profile has a range of its own only if it is for Lab.
            b"ICCBased" => parts
                .next::<Stream>()?
                .dict()
                .get::<Vec<f32>>("Range")
                .is_none_or(|range| range.get(1) == Some(&1.0))
                .then_some(Self::Process),
            family @ (b"Separation" | b"DeviceN") => {
                let (name, _, tints) = (parts.next::<Object>()?, parts.next::<Object>()?, parts.next::<Object>());
                let count = name.clone().into_array().map_or(1, |names| names.raw_iter().count());
                // An ink's name is not what is drawn, so its tint transform must bear the name out.
                let tints = tints.and_then(|tints| Function::new(&tints));
                let darkness = |tint| {
                    let mut color = vec![0.0; tints.as_ref()?.num_outputs()];
                    tints.as_ref()?.eval(&vec![tint; count], &mut color).map(|()| darkness(&color))
                };
                Some(match (family, name.into_name().as_deref()) {
                    (b"Separation", Some(b"None")) => Self::Nothing,
                    _ if !is_faint(darkness(0.0)?) => Self::Other,
                    (b"Separation", Some(b"Black" | b"All")) if darkness(1.0)? > 0.5 => Self::BlackInk,
                    _ => Self::Spot,
                })
            }
            family => Self::named(family),
        }
    }
}

/// From 0 to 1, of a colour in grey, RGB, Lab or CMYK.
fn darkness(components: &[f32]) -> f32 {
    match *components {
        [lightness, _, _] if lightness > 1.0 => 1.0 - lightness / 100.0,
        [cyan, magenta, yellow, black] => (cyan + magenta + yellow) / 3.0 + black,
        _ => 1.0 - components.iter().sum::<f32>() / components.len() as f32,
    }
}

impl Brush {
    pub fn set(&mut self, space: Space, components: &[f32]) {
        let level = |share: f32| (255.0 * share + 0.5) as u8;
        self.space = space;
        self.color = match (space, components) {
            (Space::Process | Space::BlackInk, []) => Some([0; 3]),
            (Space::Process, &[grey]) => Some([level(grey); 3]),
            (Space::Process, &[red, green, blue]) => Some([red, green, blue].map(level)),
            (Space::Process, &[cyan, magenta, yellow, black]) => {
                Some([cyan, magenta, yellow].map(|ink| level((1.0 - ink) * (1.0 - black))))
            }
            (Space::BlackInk, &[tint]) => Some([level(1.0 - tint); 3]),
            (Space::Spot, [_, ..]) if components.iter().all(|tint| *tint == 0.0) => Some([255; 3]),
            _ => None,
        };
    }
}
