//! What a shape's paragraphs and runs inherit: bullets, size and colour, by level.

use docmoat_model::deck::Bullet;
use docmoat_model::prose::{LEVELS, Numerals};
use docmoat_model::scene::{Frame, ParagraphFormat};
use docmoat_model::style::{Paint, SymbolFont, Typeface, is_faint};
use docmoat_model::xml::Node;

use super::colour::{degrees, share};
use super::{Painter, outline, points};

/// Left, top, right and bottom, in points.
pub const USUAL_INSETS: [f32; 4] = [7.2, 3.6, 7.2, 3.6];

/// What a body of text inherits.
#[derive(Clone, Copy)]
pub struct ListStyle {
    pub(super) levels: [LevelStyle; LEVELS],
    pub(super) frame: Frame,
    /// What fitting the text to its shape multiplies sizes by.
    pub(super) font_scale: f32,
    /// Whether the lines are centred as a block, whatever their alignment.
    pub(super) is_centred: bool,
}

#[derive(Clone, Copy, Default)]
pub struct LevelStyle {
    bullet: Option<Bullet>,
    bullet_font: Option<SymbolFont>,
    format: ParagraphFormat,
    /// Before and after the paragraph.
    spaces: [Option<Spacing>; 2],
    pub run: RunStyle,
}

#[derive(Clone, Copy)]
enum Spacing {
    Points(f32),
    Lines(f32),
}

#[derive(Clone, Copy, Default)]
pub struct RunStyle {
    pub points: Option<f32>,
    /// With its opacity.
    pub ink: Option<(Paint, f32)>,
    /// The colours of an outline, and of a shadow or glow. They show letters that their ink does not.
    pub halos: [Option<(Paint, f32)>; 2],
    pub highlight: Option<Paint>,
    pub tracking: f32,
    pub is_struck: bool,
    pub is_bold: bool,
    pub is_italic: bool,
    /// As a share of its size.
    pub rise: f32,
    pub typeface: Option<Typeface>,
    /// For the private codes.
    pub symbols: Option<SymbolFont>,
}

impl Default for ListStyle {
    fn default() -> Self {
        let frame = Frame { insets: USUAL_INSETS, wraps: true, ..Frame::default() };
        Self { levels: Default::default(), frame, font_scale: 1.0, is_centred: false }
    }
}

impl ListStyle {
    /// Lays an `lstStyle`, or one of a master's text styles, over this one.
    pub fn apply(&mut self, list: Node, painter: &Painter) {
        for level in list.children() {
            if let [b'l', b'v', b'l', digit @ b'1'..=b'9', ..] = level.local_name().as_bytes() {
                let style = &mut self.levels[usize::from(digit - b'1')];
                style.apply(level);
                level.child("defRPr").into_iter().for_each(|run| style.run.apply(run, painter));
            }
        }
    }

    /// Takes what a shape's style and outline give its text, and then what its body does.
    pub fn apply_shape(&mut self, shape: Node, painter: &Painter) {
        if let Some(ink) = shape.at(&["style", "fontRef"]).and_then(|font| painter.palette.colour_in(font, None)) {
            self.set_ink((Paint::Colour(ink.colour), ink.opacity));
        }
        if let Some(properties) = shape.child("spPr") {
            self.frame.margins = outline::text_margins(properties);
            // The shadow of a shape with no fill is that of its text.
            if let Some(halo) = properties.child("noFill").and_then(|_| halo(properties.child("effectLst")?, painter)) {
                self.levels.iter_mut().for_each(|level| level.run.halos[1] = Some(halo));
            }
        }
        for setting in shape.child("txBody").into_iter().flat_map(Node::children) {
            match setting.local_name() {
                "bodyPr" => self.apply_frame(setting),
                "lstStyle" => self.apply(setting, painter),
                _ => {}
            }
        }
    }

    pub(super) fn set_ink(&mut self, ink: (Paint, f32)) {
        self.levels.iter_mut().for_each(|level| level.run.ink = Some(ink));
    }

    /// From a `bodyPr` or a `tcPr`.
    pub(super) fn apply_frame(&mut self, properties: Node) {
        let frame = &mut self.frame;
        let insets = if properties.local_name() == "tcPr" {
            ["marL", "marT", "marR", "marB"]
        } else {
            ["lIns", "tIns", "rIns", "bIns"]
        };
        for (inset, name) in frame.insets.iter_mut().zip(insets) {
            *inset = points(properties, name).unwrap_or(*inset);
        }
        frame.wraps = properties.keyword("wrap").map_or(frame.wraps, |wrap| wrap != "none");
        frame.clips = properties.keyword("vertOverflow").map_or(frame.clips, |overflow| overflow != "overflow");
        frame.degrees = degrees(properties, "rot").unwrap_or(frame.degrees);
        frame.columns = properties.number("numCol").unwrap_or(frame.columns);
        frame.anchor = match properties.keyword("anchor") {
            Some("t") => 0.0,
            Some("b") => 1.0,
            other => other.map_or(frame.anchor, |_| 0.5),
        };
        frame.quarters = match properties.keyword("vert") {
            Some("horz") => 0,
            Some("vert270") => 3,
            other => other.map_or(frame.quarters, |_| 1),
        };
        self.is_centred = properties.flag("anchorCtr").unwrap_or(self.is_centred);
        if let Some(fit) =
            properties.children().find(|own| matches!(own.local_name(), "normAutofit" | "noAutofit" | "spAutoFit"))
        {
            frame.shrinks = fit.local_name() == "normAutofit";
            self.font_scale = fit.keyword("fontScale").and_then(share).unwrap_or(1.0);
        }
        // Warped text is stretched to its shape.
        frame.shrinks |= properties.child("prstTxWarp").is_some_and(|warp| warp.keyword("prst") != Some("textNoShape"));
    }
}

fn halo(effects: Node, painter: &Painter) -> Option<(Paint, f32)> {
    let colours = effects.children().filter_map(|effect| painter.palette.colour_in(effect, None));
    colours.map(|own| (Paint::Colour(own.colour), own.opacity)).reduce(either)
}

/// Letters that are drawn in both inks.
pub fn either(one: (Paint, f32), other: (Paint, f32)) -> (Paint, f32) {
    match [one, other].map(|(ink, opacity)| ink == Paint::Clear || is_faint(opacity)) {
        [_, true] => one,
        [true, _] => other,
        _ if one.0 == Paint::Unknown || other.0 == Paint::Unknown => (Paint::Unknown, 1.0),
        _ => (one.0.or(other.0), one.1.max(other.1)),
    }
}

fn spacing(setting: Node) -> Option<Spacing> {
    let amount = setting.children().next()?;
    match amount.local_name() {
        "spcPts" => Some(Spacing::Points(amount.number::<f32>("val")? / 100.0)),
        _ => share(amount.keyword("val")?).map(Spacing::Lines),
    }
}

impl LevelStyle {
    pub fn bullet(&self) -> Bullet {
        match self.bullet {
            Some(Bullet::Sign(sign, _)) => Bullet::Sign(sign, self.bullet_font),
            other => other.unwrap_or(Bullet::None),
        }
    }

    /// For a paragraph in type of this size.
    pub fn format(&self, points: f32) -> ParagraphFormat {
        let [space_before, space_after] = self.spaces.map(|space| match space {
            Some(Spacing::Points(own)) => own,
            Some(Spacing::Lines(lines)) => lines * points,
            None => 0.0,
        });
        // A bullet fills a hanging indent.
        let least_indent = if self.bullet() == Bullet::None { f32::MIN } else { 0.0 };
        let first_line_indent = self.format.first_line_indent.max(least_indent);
        ParagraphFormat { space_before, space_after, first_line_indent, points, ..self.format }
    }

    pub fn apply(&mut self, paragraph: Node) {
        let format = &mut self.format;
        format.left_indent = points(paragraph, "marL").unwrap_or(format.left_indent);
        format.first_line_indent = points(paragraph, "indent").unwrap_or(format.first_line_indent);
        format.alignment = match paragraph.keyword("algn") {
            Some("ctr") => 0.5,
            Some("r") => 1.0,
            other => other.map_or(format.alignment, |_| 0.0),
        };
        for setting in paragraph.children() {
            match setting.local_name() {
                "spcBef" => self.spaces[0] = spacing(setting),
                "spcAft" => self.spaces[1] = spacing(setting),
                "lnSpc" => {
                    let own = spacing(setting);
                    format.line_height = if let Some(Spacing::Points(height)) = own { Some(height) } else { None };
                    format.line_spacing = if let Some(Spacing::Lines(lines)) = own { Some(lines) } else { None };
                }
                "buNone" => self.bullet = Some(Bullet::None),
                "buBlip" => self.bullet = Some(Bullet::Sign('•', None)),
                "buChar" => {
                    self.bullet =
                        setting.attribute("char").and_then(|sign| Some(Bullet::Sign(sign.chars().next()?, None)))
                }
                "buAutoNum" => self.bullet = Some(numbered(setting)),
                "buFont" | "buFontTx" => self.bullet_font = setting.keyword("typeface").and_then(SymbolFont::named),
                _ => {}
            }
        }
    }
}

impl RunStyle {
    pub fn apply(&mut self, run: Node, painter: &Painter) {
        self.points = run.number::<f32>("sz").map(|hundredths| hundredths / 100.0).or(self.points);
        self.is_struck = run.keyword("strike").map_or(self.is_struck, |strike| strike != "noStrike");
        self.is_bold = run.flag("b").unwrap_or(self.is_bold);
        self.is_italic = run.flag("i").unwrap_or(self.is_italic);
        self.rise = run.keyword("baseline").and_then(share).unwrap_or(self.rise);
        self.tracking = run.number::<f32>("spc").map_or(self.tracking, |hundredths| hundredths / 100.0);
        self.ink = painter.fill_in(run).map(|fill| fill.as_ink()).or(self.ink);
        for setting in run.children() {
            match setting.local_name() {
                "highlight" => {
                    self.highlight = painter.palette.colour_in(setting, None).map(|own| own.on(Paint::Clear))
                }
                "latin" => self.typeface = setting.keyword("typeface").map(Typeface::named),
                "sym" => self.symbols = setting.keyword("typeface").and_then(SymbolFont::named),
                "ln" => self.halos[0] = painter.fill_in(setting).map(|fill| fill.as_ink()),
                "effectLst" => self.halos[1] = halo(setting, painter),
                // A link is drawn in the theme's colour for links, unless it asks for its own.
                "hlinkClick" if setting.descendant("hlinkClr").is_none_or(|own| own.keyword("val") != Some("tx")) => {
                    self.ink = Some((Paint::or_unknown(painter.palette.named("hlink")), 1.0));
                }
                _ => {}
            }
        }
    }
}

/// A scheme's name is that of its numerals, then that of its punctuation: `romanLcParenR`.
fn numbered(setting: Node) -> Bullet {
    let scheme = setting.keyword("type").unwrap_or_default();
    let numerals = [
        ("alphaLc", "lowerLetter"),
        ("alphaUc", "upperLetter"),
        ("romanLc", "lowerRoman"),
        ("romanUc", "upperRoman"),
        ("circleNum", "decimalEnclosedCircle"),
        ("arabicDb", "decimalFullWidth"),
        ("arabic1", "arabicAlpha"),
        ("arabic2", "arabicAbjad"),
        ("ea1", "chineseCounting"),
        ("hebrew2", "hebrew2"),
        ("thaiAlpha", "thaiLetters"),
        ("thaiNum", "thaiNumbers"),
        ("hindiAlpha", "hindiVowels"),
        ("hindiNum", "hindiNumbers"),
    ];
    let numerals =
        Numerals::named(numerals.iter().find(|(start, _)| scheme.starts_with(start)).map_or("", |found| found.1));
    let marks = [("ParenBoth", "(", ")"), ("ParenR", "", ")"), ("Period", "", "."), ("Minus", "", "-")];
    let (_, before, after) = marks.into_iter().find(|(end, ..)| scheme.ends_with(end)).unwrap_or_default();
    Bullet::Number { numerals, before, after, start: setting.number("startAt").unwrap_or(1) }
}
