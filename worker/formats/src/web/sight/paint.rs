//! Backgrounds, masks, filters and ink.

use std::rc::Rc;

use docmoat_model::scene::Rgba;
use docmoat_model::style::{Paint, Rgb, TextStyle, blends_in};

use super::pictures::Pictures;
use crate::web::css::{Declared, Font, Palette, Property, SCREEN, Value, colour, commas};

pub const SAMPLES: usize = 8;
/// In ems. A picture this low or narrow is a rule or a speck, unless it repeats.
const THINNEST_BACKGROUND: f32 = 0.5;

/// One colour, or [`SAMPLES`] that each take up as much of a box. Where a text stands among them is not known.
#[derive(Clone, PartialEq)]
pub struct Fill(pub Rc<[Rgba]>);

impl From<Rgba> for Fill {
    fn from(colour: Rgba) -> Self {
        Self([colour].into())
    }
}

impl Fill {
    pub fn over(&self, lower: &Self) -> Self {
        let at = |fill: &Self, index: usize| fill.0[index % fill.0.len()];
        Self((0..self.0.len().max(lower.0.len())).map(|index| at(self, index).over(at(lower, index))).collect())
    }

    pub fn map(&self, change: impl Fn(Rgba) -> Rgba) -> Self {
        Self(self.0.iter().copied().map(change).collect())
    }

    /// As it is where it fills only part of a box.
    pub fn in_part(&self) -> Self {
        let sample = |index: usize| if index.is_multiple_of(2) { self.0[index % self.0.len()] } else { Rgba::CLEAR };
        Self((0..SAMPLES).map(sample).collect())
    }

    pub fn least_opacity(&self) -> f32 {
        self.0.iter().fold(1.0, |least, own| own.opacity.min(least))
    }

    pub fn most_opacity(&self) -> f32 {
        self.0.iter().fold(0.0, |most, own| own.opacity.max(most))
    }
}

pub fn faded(colour: Rgba, opacity: f32) -> Rgba {
    Rgba::new(colour.colour, colour.opacity * opacity)
}

/// Works out the paints of one element.
pub struct Painter<'p> {
    pub declared: &'p Declared,
    pub palette: Palette,
    pub font: Font,
    pub pictures: &'p Pictures<'p>,
    /// Set when a picture that is asked for is not in the file.
    pub lacks_picture: bool,
}

impl Painter<'_> {
    pub fn colour(&self, property: Property) -> Option<Rgba> {
        self.declared.get(property).iter().find_map(|value| colour(value, self.palette))
    }

    /// `None` if nothing is painted.
    pub fn background(&mut self) -> Option<Fill> {
        let mut fill = self.colour(Property::BackgroundColor).map(Fill::from);
        if self.declared.has(Property::BackgroundImage) {
            let list = |property| commas(self.declared.get(property));
            let settings = list(Property::BackgroundSize).collect::<Vec<_>>().into_iter().cycle();
            let settings = settings.zip(list(Property::BackgroundRepeat).collect::<Vec<_>>().into_iter().cycle());
            let layers: Vec<_> = list(Property::BackgroundImage).zip(settings).collect();
            for (picture, (size, repeat)) in layers.into_iter().rev() {
                fill = stacked(picture.first().and_then(|own| self.layer(own, size, repeat)), fill);
            }
        }
        stacked(self.inner_shadow(), fill).filter(|fill| fill.most_opacity() > 0.0)
    }

    fn layer(&mut self, picture: &Value, size: &[Value], repeat: &[Value]) -> Option<Fill> {
        let (fill, natural_side) = self.picture(picture)?;
        let sides = || size.iter().filter_map(|side| self.font.length(side, Some(SCREEN[0])));
        let is_fitted = size.iter().any(|own| own.word() == "cover");
        let side = sides().reduce(f32::min).unwrap_or(if size.iter().any(|own| own.word() == "contain") {
            SCREEN[1]
        } else {
            natural_side
        });
        let repeats = !repeat.iter().any(|own| matches!(own.word(), "no-repeat" | "repeat-x" | "repeat-y"));
        match side {
            _ if is_fitted || side >= SCREEN[0] || repeats && side > 0.0 => Some(fill),
            _ if side <= THINNEST_BACKGROUND * self.font.em => None,
            _ => Some(fill.in_part()),
        }
    }

    /// With its shorter side.
    fn picture(&mut self, picture: &Value) -> Option<(Fill, f32)> {
        let found = match picture {
            Value::Url(address) | Value::Text(address) => {
                self.pictures.get(address).map(|own| (own.fill, own.shorter_side))
            }
            Value::Function(name, within) if name.ends_with("image-set") => self.picture(within.first()?),
            Value::Function(_, within) => self.gradient(within).map(|fill| (fill, SCREEN[0])),
            _ => return None,
        };
        self.lacks_picture |= found.is_none();
        found
    }

    fn gradient(&self, arguments: &[Value]) -> Option<Fill> {
        let mut stops: Vec<(Option<f32>, Rgba)> = Vec::new();
        for stop in commas(arguments) {
            // The old syntax has its colours within `from()`, `to()` and `color-stop()`.
            let within = |value: &Value| colour(value.as_function()?.1.last()?, self.palette);
            let Some(own) = stop.iter().find_map(|value| colour(value, self.palette).or_else(|| within(value))) else {
                continue;
            };
            let count = stops.len();
            stops.extend(stop.iter().filter_map(|place| self.font.share(place)).map(|place| (Some(place), own)));
            stops.extend((stops.len() == count).then_some((None, own)));
        }
        let (last, mut reached) = (stops.len().checked_sub(1)?, f32::MIN);
        let place = |(index, (place, own)): (usize, (Option<f32>, Rgba))| {
            reached = reached.max(place.unwrap_or(index as f32 / last.max(1) as f32));
            (reached, own)
        };
        let stops: Vec<_> = stops.into_iter().enumerate().map(place).collect();
        let sample = |step: usize| {
            let place = (step as f32 + 0.5) / SAMPLES as f32;
            let next = stops.partition_point(|stop| stop.0 <= place);
            let (before, after) = (stops[next.saturating_sub(1)], stops[next.min(last)]);
            before.1.mixed(after.1, if after.0 > before.0 { (place - before.0) / (after.0 - before.0) } else { 0.0 })
        };
        Some(Fill((0..SAMPLES).map(sample).collect()))
    }

    /// One that reaches far into its box is a background.
    fn inner_shadow(&self) -> Option<Fill> {
        if !self.declared.has_word(Property::BoxShadow, "inset") {
            return None;
        }
        commas(self.declared.get(Property::BoxShadow)).find_map(|shadow| {
            let reach = shadow.iter().filter_map(|own| self.font.length(own, None)).map(f32::abs).fold(0.0, f32::max);
            let fill = Fill::from(shadow.iter().find_map(|own| colour(own, self.palette))?);
            (shadow.iter().any(|own| own.word() == "inset") && reach >= self.font.em)
                .then(|| if reach >= SCREEN[1] / 4.0 { fill } else { fill.in_part() })
        })
    }

    /// The colours of the shadows that are sharp and near enough to give letters their shape.
    pub fn shadows(&self, list: &[Value]) -> Vec<Rgba> {
        let shadow = |shadow: &[Value]| {
            let mut lengths = shadow.iter().filter_map(|own| self.font.length(own, None)).peekable();
            let is_near = lengths.peek().is_some() && lengths.all(|length| length.abs() <= self.font.em);
            is_near.then(|| shadow.iter().find_map(|own| colour(own, self.palette)).unwrap_or(self.palette.current))
        };
        commas(list).filter_map(shadow).take(SAMPLES).collect()
    }

    /// The most that its mask lets through.
    pub fn mask(&mut self) -> f32 {
        if !self.declared.has(Property::Mask) {
            return 1.0;
        }
        let pictures =
            self.declared.get(Property::Mask).iter().filter(|own| matches!(own, Value::Url(_) | Value::Function(..)));
        let opacities = pictures.map(|own| self.picture(own).map_or(1.0, |(fill, _)| fill.most_opacity()));
        let most = opacities.reduce(f32::max);
        let is_empty =
            self.declared.get(Property::MaskSize).iter().any(|side| self.font.length(side, Some(1.0)) == Some(0.0));
        most.map_or(1.0, |most| if is_empty { 0.0 } else { most })
    }
}

pub fn stacked(upper: Option<Fill>, lower: Option<Fill>) -> Option<Fill> {
    match (upper, lower) {
        (Some(upper), Some(lower)) => Some(upper.over(&lower)),
        (upper, lower) => upper.or(lower),
    }
}

/// What filters make of colours: each is drawn towards its grey, and then scaled and raised.
#[derive(Clone, Copy, PartialEq)]
pub struct Tint {
    saturation: f32,
    gain: f32,
    offset: f32,
}

impl Tint {
    pub const NONE: Self = Self { saturation: 1.0, gain: 1.0, offset: 0.0 };

    pub fn of_filter(name: &str, amount: f32) -> Self {
        let share = amount.min(1.0);
        match name {
            "brightness" => Self { gain: amount, ..Self::NONE },
            "contrast" => Self { gain: amount, offset: (1.0 - amount) / 2.0, ..Self::NONE },
            "invert" => Self { gain: 1.0 - 2.0 * share, offset: share, ..Self::NONE },
            "grayscale" | "sepia" => Self { saturation: 1.0 - share, ..Self::NONE },
            "saturate" => Self { saturation: amount, ..Self::NONE },
            _ => Self::NONE,
        }
    }

    pub fn then(self, outer: Self) -> Self {
        let offset = self.offset * outer.gain + outer.offset;
        Self { saturation: self.saturation * outer.saturation, gain: self.gain * outer.gain, offset }
    }

    pub fn apply(self, own: Rgba) -> Rgba {
        if self == Self::NONE {
            return own;
        }
        let channels @ [red, green, blue] = own.colour.0.map(f32::from);
        let grey = 0.2126 * red + 0.7152 * green + 0.0722 * blue;
        let tinted = |channel: f32| (grey + (channel - grey) * self.saturation) * self.gain + self.offset * 255.0;
        Rgba { colour: Rgb(channels.map(|channel| tinted(channel).round() as u8)), ..own }
    }
}

/// From a channel of the ink and the same of the backdrop, each from 0 to 1.
pub type Blend = fn(f32, f32) -> f32;

pub fn blend(mode: &str) -> Option<Blend> {
    fn hard_light(ink: f32, ground: f32) -> f32 {
        if ink <= 0.5 { 2.0 * ink * ground } else { 1.0 - 2.0 * (1.0 - ink) * (1.0 - ground) }
    }
    Some(match mode {
        "multiply" => |ink, ground| ink * ground,
        "screen" => |ink, ground| ink + ground - ink * ground,
        "darken" => f32::min,
        "lighten" => f32::max,
        "difference" | "exclusion" => |ink, ground| (ink - ground).abs(),
        "hard-light" => hard_light,
        "overlay" | "soft-light" => |ink, ground| hard_light(ground, ink),
        "plus-lighter" => |ink, ground| ink + ground,
        "color-dodge" => |ink, ground| ground / (1.0 - ink).max(f32::EPSILON),
        "color-burn" => |ink, ground| 1.0 - (1.0 - ground) / ink.max(f32::EPSILON),
        // These keep the backdrop's lightness, so they leave black and white as they are.
        "hue" | "saturation" | "color" => |ink, ground| ground + (ink - ground) * 2.0 * ground.min(1.0 - ground),
        _ => return None,
    })
}

pub struct Ink {
    /// Of the letters, their outline and their shadows. Any of them may show.
    pub colours: Vec<Rgba>,
    pub blend: Option<Blend>,
    /// The page left it to inherit, and a sheet or picture that is missing would have made it contrast.
    pub is_doubted: bool,
}

/// Inks that blend are never taken for the same, since functions cannot be compared.
impl PartialEq for Ink {
    fn eq(&self, other: &Self) -> bool {
        self.blend.or(other.blend).is_none() && self.colours == other.colours && self.is_doubted == other.is_doubted
    }
}

impl Ink {
    /// `clarity` is the share that comes through what lies in front.
    pub fn shows_on(&self, backdrop: &Fill, clarity: f32) -> bool {
        let shows = |ink: &Rgba, ground: Rgb| {
            let channel = |blend: Blend, index: usize| {
                (blend(f32::from(ink.colour.0[index]) / 255.0, f32::from(ground.0[index]) / 255.0) * 255.0) as u8
            };
            let colour = self.blend.map_or(ink.colour, |blend| Rgb([0, 1, 2].map(|index| channel(blend, index))));
            let opacity = Some(ink.opacity * clarity);
            !blends_in(
                &TextStyle { ink: Some(Paint::Colour(colour)), opacity, ..TextStyle::default() },
                Paint::Colour(ground),
            )
        };
        let shows_on = |ground: Rgb| self.colours.iter().any(|ink| shows(ink, ground));
        backdrop.0.iter().any(|ground| shows_on(ground.colour)) || self.is_doubted && shows_on(Rgb::WHITE)
    }
}
