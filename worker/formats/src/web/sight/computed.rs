//! What an element hands down to its content.

use std::rc::Rc;

use docmoat_model::prose::Numerals;
use docmoat_model::scene::Rgba;
use docmoat_model::style::{Rgb, Typeface, is_faint};

use super::Window;
use super::paint::{self, Blend, Fill, Ink, Painter, Tint, faded};
use super::pictures::Pictures;
use crate::web::css::Property::{self, *};
use crate::web::css::{Declared, Font, Palette, Sheet, USUAL_PIXELS, Unit, Value, commas};
use crate::web::look::{Look, Marker};
use crate::web::tree::Node;

const SEMIBOLD: f32 = 600.0;
const USUAL_LEADING: f32 = 1.2;
/// From one size of type to the next, as in `smaller`.
const SIZE_STEP: f32 = 1.2;
/// It stands for a paint server of SVG, such as a gradient, and contrasts with both black and white.
const MIDDLE_GREY: Rgba = Rgba::opaque(Rgb([0x80; 3]));

#[derive(Clone, Copy)]
enum Leading {
    Ems(f32),
    Pixels(f32),
}

#[derive(Clone)]
pub struct Computed {
    pub look: Look,
    /// Nothing within it shows, whatever that declares.
    pub is_gone: bool,
    is_invisible: bool,
    pub font: Font,
    leading: Leading,
    /// How much larger than its stated size the type is drawn, by `zoom` and by `font-size-adjust`.
    pub magnification: [f32; 2],
    pub letter_spacing: f32,
    /// In pixels, and as a share of the line.
    pub indent: [f32; 2],
    is_aligned_to_start: bool,
    is_right_to_left: bool,
    pub wraps: bool,
    pub palette: Palette,
    /// Where these are `None`, they are the current colour.
    text_fill: Option<Rgba>,
    outline: Option<Rgba>,
    has_outline: bool,
    shadows: Rc<[Rgba]>,
    /// A background that is clipped to the letters.
    stencil: Option<Fill>,
    /// The fill and the stroke of SVG, and their opacities. A fill of `None` is the current colour.
    shape_paints: [Option<Rgba>; 2],
    shape_opacities: [f32; 3],
    pub opacity: f32,
    pub tint: Tint,
    pub blend: Option<Blend>,
    pub blur: f32,
    /// The page states the ink for the background that it stands on.
    is_ink_stated: bool,
    lacks_sheet: bool,
    lacks_picture: bool,
    pub ink: Rc<Ink>,
}

impl Computed {
    pub fn of_page(window: &Window, sheet: &Sheet) -> Self {
        let is_gone = window.is_hidden || sheet.is_beyond_limits;
        let palette = Palette { is_dark: window.is_dark, ..Palette::LIGHT };
        Self {
            look: Look { is_unseen: is_gone, ..Look::default() },
            is_gone,
            is_invisible: false,
            font: Font::USUAL,
            leading: Leading::Ems(USUAL_LEADING),
            magnification: [1.0; 2],
            letter_spacing: 0.0,
            indent: [0.0; 2],
            is_aligned_to_start: true,
            is_right_to_left: false,
            wraps: true,
            palette,
            text_fill: None,
            outline: None,
            has_outline: false,
            shadows: Rc::default(),
            stencil: None,
            shape_paints: [Some(palette.current), Some(Rgba::CLEAR)],
            shape_opacities: [1.0; 3],
            opacity: 1.0,
            tint: Tint::NONE,
            blend: None,
            blur: 0.0,
            is_ink_stated: false,
            lacks_sheet: sheet.is_incomplete,
            lacks_picture: false,
            // The root element works out its own.
            ink: Rc::new(Ink { colours: Vec::new(), blend: None, is_doubted: false }),
        }
    }

    /// With the background that the element paints.
    pub fn child(
        &self,
        element: Node,
        declared: &Declared,
        is_absent: bool,
        window: &Window,
        pictures: &Pictures,
    ) -> (Self, Option<Fill>) {
        let mut own = self.clone();
        let is_page = matches!(element.name(), "html" | "body");
        if element.parent().is_none() {
            let has = |scheme| declared.has_word(ColorScheme, scheme);
            own.palette.is_dark = !has("light") && (has("dark") || own.palette.is_dark);
            own.palette.current = own.palette.canvas_text();
        }
        own.set_type(declared, element.parent().is_none());
        own.look.is_code |= matches!(element.name(), "code" | "kbd" | "samp");
        // A page that hides all of itself does so until its scripts have run.
        let is_veiled = is_page && window.is_scripted;
        // A box in the flow that is ready to fade or slide in does so as a reader scrolls to it.
        let fades_in = window.is_scripted
            && (declared.has_word(Transition, "opacity") || declared.is_used(Transform))
            && !matches!(declared.word(Position), "absolute" | "fixed");
        let mut background = own.set_paints(declared, pictures, is_page);
        if is_veiled || fades_in {
            own.opacity = self.opacity;
        }
        if is_veiled {
            own.is_invisible = self.is_invisible;
        }
        own.is_gone |= is_absent && !is_veiled;
        own.settle(element.is_svg());
        if element.is_svg() && super::svg::is_shape(element) {
            background = Some(own.tint.apply(own.shape_paint(0)).into());
        }
        (own, background)
    }

    pub fn generated(&self, declared: &Declared, pictures: &Pictures) -> (Self, Option<Fill>) {
        let mut own = self.clone();
        own.set_type(declared, false);
        let background = own.set_paints(declared, pictures, false);
        own.settle(false);
        (own, background)
    }

    /// Only its type and colours apply to a line.
    pub fn first_line(&self, declared: &Declared, pictures: &Pictures) -> Self {
        let (own, background) = self.generated(declared, pictures);
        if background.is_some() { self.clone() } else { Self { look: self.look, is_gone: self.is_gone, ..own } }
    }

    pub fn vanish(&mut self) {
        self.is_gone = true;
        self.look.is_unseen = true;
    }

    pub fn line_height(&self) -> f32 {
        match self.leading {
            Leading::Ems(ems) => ems * self.font.em,
            Leading::Pixels(pixels) => pixels,
        }
    }

    pub fn is_aligned_left(&self) -> bool {
        self.is_aligned_to_start && !self.is_right_to_left
    }

    fn set_type(&mut self, declared: &Declared, is_root: bool) {
        if let Some(size) = declared.first(FontSize) {
            self.font.em = match size.word() {
                "" => self.font.length(size, Some(self.font.em)).unwrap_or(self.font.em).max(0.0),
                "smaller" => self.font.em / SIZE_STEP,
                "larger" => self.font.em * SIZE_STEP,
                _ => USUAL_PIXELS,
            };
            if is_root {
                self.font.rem = self.font.em;
            }
        }
        let font = self.font;
        let share = |property| font.share(declared.get(property).last()?);
        self.magnification[0] *= share(Zoom).filter(|zoom| *zoom > 0.0).unwrap_or(1.0);
        if let Some(x_height) = share(FontSizeAdjust) {
            self.magnification[1] = 2.0 * x_height;
        }
        let word = |property| declared.first(property).map(Value::word);
        if let Some(height) = declared.first(LineHeight) {
            self.leading = match font.quantity(height, Some(font.em)) {
                Some((ems @ 0.0.., Unit::None)) => Leading::Ems(ems),
                Some((pixels @ 0.0.., Unit::Pixels)) => Leading::Pixels(pixels),
                _ => Leading::Ems(USUAL_LEADING),
            };
        }
        if let Some(spacing) = declared.first(LetterSpacing) {
            self.letter_spacing = font.length(spacing, Some(font.em)).unwrap_or(0.0);
        }
        if let Some(indent) = declared.first(TextIndent) {
            let [fixed, in_hundred] = [0.0, 100.0].map(|line| font.length(indent, Some(line)).unwrap_or(0.0));
            self.indent = [fixed, (in_hundred - fixed) / 100.0];
        }
        if let Some(alignment) = word(TextAlign) {
            self.is_aligned_to_start = matches!(alignment, "left" | "start" | "justify" | "normal");
        }
        self.is_right_to_left = word(Direction).map_or(self.is_right_to_left, |own| own == "rtl");
        self.is_invisible = word(Visibility).map_or(self.is_invisible, |own| matches!(own, "hidden" | "collapse"));
        let look = &mut self.look;
        if let Some(spaces) = word(WhiteSpace) {
            look.keeps_blanks = spaces.starts_with("pre") || spaces == "break-spaces";
            self.wraps = !matches!(spaces, "nowrap" | "pre");
        }
        if let Some(weight) = declared.first(FontWeight) {
            look.is_bold = weight.word().starts_with("bold") || font.share(weight).is_some_and(|own| own >= SEMIBOLD);
        }
        look.is_italic = word(FontStyle).map_or(look.is_italic, |own| own != "normal");
        // What an element strikes, nothing within it can undo.
        look.is_struck |= declared.has_word(TextDecoration, "line-through");
        if declared.has(ListStyle) {
            look.marker = declared.get(ListStyle).iter().find_map(|own| marker(own.word())).unwrap_or(look.marker);
        }
        if declared.has(FontFamily) {
            let spelled = |part: &Value| match part {
                Value::Text(name) | Value::Word(name) => name.to_string(),
                Value::Number(number, _) => number.to_string(),
                _ => String::new(),
            };
            let first: String = commas(declared.get(FontFamily)).next().into_iter().flatten().map(spelled).collect();
            let is_monospaced = declared.has_word(FontFamily, "monospace");
            look.typeface = Some(if is_monospaced { Typeface::Monospaced } else { Typeface::named(&first) });
        }
    }

    fn set_paints(&mut self, declared: &Declared, pictures: &Pictures, is_page: bool) -> Option<Fill> {
        let font = self.font;
        let mut painter = Painter { declared, palette: self.palette, font, pictures, lacks_picture: false };
        self.palette.current = painter.colour(Color).unwrap_or(self.palette.current);
        painter.palette = self.palette;
        let [fill, stroke] = &mut self.shape_paints;
        let paints = [
            (TextFill, &mut self.text_fill),
            (TextStrokeColor, &mut self.outline),
            (Property::Fill, fill),
            (Stroke, stroke),
        ];
        for (property, paint) in paints {
            *paint = match declared.first(property) {
                None => continue,
                Some(Value::Url(_)) => Some(MIDDLE_GREY),
                Some(own) if own.word() == "currentcolor" => None,
                Some(own) if matches!(own.word(), "none" | "normal") => Some(Rgba::CLEAR),
                Some(_) => painter.colour(property).or(*paint),
            };
        }
        let number = |property| Some(font.quantity(declared.first(property)?, None)?.0);
        for (property, own) in [FillOpacity, StrokeOpacity, StrokeWidth].into_iter().zip(&mut self.shape_opacities) {
            *own = number(property).map_or(*own, |number| number.clamp(0.0, 1.0));
        }
        if let Some(width) = declared.first(TextStrokeWidth) {
            self.has_outline = number(TextStrokeWidth).map_or(width.word() != "normal", |pixels| !is_faint(pixels));
        }
        if declared.has(TextShadow) {
            self.shadows = painter.shadows(declared.get(TextShadow)).into();
        }
        let mut background = painter.background();
        self.lacks_picture = painter.lacks_picture || self.lacks_picture && background.is_none();
        self.opacity *= number(Opacity).unwrap_or(1.0).clamp(0.0, 1.0) * painter.mask();
        self.set_filters(&painter);
        if declared.has_word(BackgroundClip, "text") {
            self.stencil = background.take().or(self.stencil.take());
        }
        // A box that is blended as a whole keeps the contrast within it.
        self.blend = paint::blend(declared.word(BlendMode)).or(self.blend);
        self.is_ink_stated = declared.is_stated(Color) && !is_page || self.is_ink_stated && background.is_none();
        if background.is_some() && self.blend.take().is_some() {
            background = background.map(|own| own.in_part());
        }
        background.map(|own| if self.tint == Tint::NONE { own } else { own.map(|colour| self.tint.apply(colour)) })
    }

    fn set_filters(&mut self, painter: &Painter) {
        for (name, arguments) in painter.declared.get(Filter).iter().rev().filter_map(Value::as_function) {
            let amount = arguments.first().and_then(|own| self.font.quantity(own, None)).map(|own| own.0);
            match name {
                "opacity" => self.opacity *= amount.unwrap_or(1.0).clamp(0.0, 1.0),
                "blur" => self.blur = self.blur.hypot(amount.unwrap_or(0.0)),
                "drop-shadow" if self.palette.current.opacity > 0.0 => self.shadows = painter.shadows(arguments).into(),
                _ => self.tint = Tint::of_filter(name, amount.unwrap_or(1.0)).then(self.tint),
            }
        }
    }

    /// The fill for 0, and the stroke for 1, which is as faint as it is thin.
    fn shape_paint(&self, index: usize) -> Rgba {
        let [fill, stroke, width] = self.shape_opacities;
        faded(self.shape_paints[index].unwrap_or(self.palette.current), [fill, stroke * width][index])
    }

    fn settle(&mut self, is_svg: bool) {
        self.is_gone |= is_faint(self.opacity);
        self.look.is_unseen = self.is_gone || self.is_invisible;
        let letters = self.text_fill.unwrap_or(self.palette.current);
        let mut colours = match &self.stencil {
            _ if is_svg => vec![self.shape_paint(0), self.shape_paint(1)],
            Some(stencil) => stencil.0.iter().map(|own| letters.over(*own)).collect(),
            None => vec![letters],
        };
        colours.extend(self.has_outline.then(|| self.outline.unwrap_or(self.palette.current)));
        colours.extend(self.shadows.iter());
        colours.iter_mut().for_each(|own| *own = faded(self.tint.apply(*own), self.opacity));
        let is_doubted = !self.is_ink_stated && (self.lacks_sheet || self.lacks_picture);
        if colours != self.ink.colours || is_doubted != self.ink.is_doubted || self.blend.or(self.ink.blend).is_some() {
            self.ink = Rc::new(Ink { colours, blend: self.blend, is_doubted });
        }
    }
}

/// Word saves a list as paragraphs that name their level.
pub fn word_list_depth(declared: &Declared) -> Option<u8> {
    declared.get(WordList).iter().find_map(|own| own.word().strip_prefix("level")?.parse().ok())
}

fn marker(name: &str) -> Option<Marker> {
    Some(match name {
        "none" => Marker::None,
        "disc" | "circle" | "square" | "normal" => Marker::Bullet,
        "decimal" => Marker::Number(Numerals::Decimal),
        "decimal-leading-zero" => Marker::Number(Numerals::named("decimalZero")),
        "lower-alpha" | "lower-latin" => Marker::Number(Numerals::LOWER_LETTERS),
        "upper-alpha" | "upper-latin" => Marker::Number(Numerals::UPPER_LETTERS),
        "lower-roman" => Marker::Number(Numerals::LowerRoman),
        "upper-roman" => Marker::Number(Numerals::UpperRoman),
        _ => return None,
    })
}
