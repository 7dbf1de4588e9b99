//! The properties that are read, the values that each accepts, and their shorthands.
//!
//! A browser drops a declaration that it cannot parse, and the one before it stands. So values are checked.

use self::Grammar::*;
use self::Property::*;
use super::colour::{Palette, colour};
use super::numbers::Font;
use super::value::{Unit, Value, Values, commas};

#[derive(Clone, Copy)]
enum Grammar {
    Any,
    Colour,
    /// A number or a percentage.
    Share,
    Words(&'static str),
    /// A length or one of these words.
    Length(&'static str),
    /// As a length, but never negative.
    Size(&'static str),
    /// `none`, or a list of functions whose names hold one of these words.
    Functions(&'static str),
}

const DISPLAYS: Grammar = Words(
    "none contents block inline inline-block flow flow-root flex inline-flex grid inline-grid list-item table \
     inline-table table-row table-cell table-row-group table-header-group table-footer-group table-caption \
     table-column table-column-group ruby ruby-text math -webkit-box -webkit-inline-box -webkit-flex -webkit-inline-flex",
);
const OFFSET: Grammar = Length("auto");
const EXTENT: Grammar = Size("auto none min-content max-content fit-content stretch -webkit-fill-available");
const OVERFLOW: Grammar = Words("visible hidden clip scroll auto overlay");
const FONT_SIZES: &str = "xx-small x-small small medium large x-large xx-large xxx-large smaller larger";
const PICTURES: Grammar = Functions("gradient image-set cross-fade paint");
const FILTERS: Grammar = Functions("blur brightness contrast shadow grayscale hue invert opacity saturate sepia");
const KEYWORDS: [&str; 5] = ["inherit", "initial", "unset", "revert", "revert-layer"];

macro_rules! properties {
    ($($property:ident $($name:literal)|+ => $grammar:expr,)*) => {
        /// Those before `Display` are inherited.
        #[derive(Clone, Copy, PartialEq, PartialOrd)]
        pub enum Property { $($property,)* }

        const ALL: &[Property] = &[$($property,)*];

        impl Property {
            fn named(name: &str) -> Option<&'static [Self]> {
                match name {
                    $($($name)|+ => Some(&[$property]),)*
                    _ => None,
                }
            }

            fn grammar(self) -> Grammar {
                match self { $($property => $grammar,)* }
            }
        }
    };
}

properties! {
    Color "color" => Colour,
    TextFill "-webkit-text-fill-color" => Colour,
    TextStrokeColor "-webkit-text-stroke-color" => Colour,
    TextStrokeWidth "-webkit-text-stroke-width" => Size("thin medium thick"),
    TextShadow "text-shadow" => Any,
    Fill "fill" => Any,
    FillOpacity "fill-opacity" => Share,
    Stroke "stroke" => Any,
    StrokeOpacity "stroke-opacity" => Share,
    StrokeWidth "stroke-width" => Any,
    ColorScheme "color-scheme" => Any,
    Visibility "visibility" => Words("visible hidden collapse"),
    FontSize "font-size" => Size(FONT_SIZES),
    FontSizeAdjust "font-size-adjust" => Any,
    FontFamily "font-family" => Any,
    FontWeight "font-weight" => Any,
    FontStyle "font-style" => Any,
    LineHeight "line-height" => Any,
    LetterSpacing "letter-spacing" => Length("normal"),
    TextIndent "text-indent" => Length(""),
    TextAlign "text-align" | "text-anchor" => Any,
    Direction "direction" => Words("ltr rtl"),
    WhiteSpace "white-space" => Words("normal nowrap pre pre-wrap pre-line break-spaces"),
    ListStyle "list-style" | "list-style-type" => Any,
    Display "display" => DISPLAYS,
    ContentVisibility "content-visibility" => Words("visible auto hidden"),
    Contain "contain" => Any,
    Content "content" => Any,
    TextDecoration "text-decoration" | "text-decoration-line" => Any,
    VerticalAlign "vertical-align" => Any,
    FontPosition "font-variant-position" => Words("normal sub super"),
    WordList "mso-list" => Any,
    Opacity "opacity" | "-webkit-opacity" => Share,
    Filter "filter" | "-webkit-filter" => FILTERS,
    BlendMode "mix-blend-mode" => Any,
    Isolation "isolation" => Words("auto isolate"),
    Mask "mask" | "mask-image" | "-webkit-mask" | "-webkit-mask-image" => Any,
    MaskSize "mask-size" | "-webkit-mask-size" => Any,
    BoxShadow "box-shadow" | "-webkit-box-shadow" => Any,
    BackgroundColor "background-color" => Colour,
    BackgroundImage "background-image" => PICTURES,
    BackgroundSize "background-size" => Any,
    BackgroundRepeat "background-repeat" => Any,
    BackgroundClip "background-clip" | "-webkit-background-clip" => Any,
    Position "position" => Words("static relative absolute fixed sticky"),
    ZIndex "z-index" => Any,
    Float "float" => Words("none left right inline-start inline-end"),
    Flex "flex" | "flex-grow" => Any,
    FlexDirection "flex-direction" | "flex-flow" => Any,
    GridColumns "grid-template-columns" => Any,
    Columns "columns" | "column-count" | "column-width" => Any,
    WritingMode "writing-mode" => Any,
    GridFlow "grid-auto-flow" => Any,
    GridArea "grid-area" => Any,
    GridColumn "grid-column" | "grid-column-start" | "grid-column-end" => Any,
    GridRow "grid-row" | "grid-row-start" => Any,
    Top "top" | "inset-block-start" => OFFSET,
    Right "right" | "inset-inline-end" => OFFSET,
    Bottom "bottom" | "inset-block-end" => OFFSET,
    Left "left" | "inset-inline-start" => OFFSET,
    MarginTop "margin-top" | "margin-block-start" => OFFSET,
    MarginRight "margin-right" | "margin-inline-end" => OFFSET,
    MarginBottom "margin-bottom" | "margin-block-end" => OFFSET,
    MarginLeft "margin-left" | "margin-inline-start" => OFFSET,
    PaddingTop "padding-top" | "padding-block-start" => Size(""),
    PaddingRight "padding-right" | "padding-inline-end" => Size(""),
    PaddingBottom "padding-bottom" | "padding-block-end" => Size(""),
    PaddingLeft "padding-left" | "padding-inline-start" => Size(""),
    Width "width" | "inline-size" => EXTENT,
    Height "height" | "block-size" => EXTENT,
    MinWidth "min-width" | "min-inline-size" => EXTENT,
    MinHeight "min-height" | "min-block-size" => EXTENT,
    MaxWidth "max-width" | "max-inline-size" => EXTENT,
    MaxHeight "max-height" | "max-block-size" => EXTENT,
    AspectRatio "aspect-ratio" => Any,
    BoxSizing "box-sizing" | "-webkit-box-sizing" => Words("content-box border-box"),
    OverflowX "overflow-x" | "overflow-inline" => OVERFLOW,
    OverflowY "overflow-y" | "overflow-block" => OVERFLOW,
    Clip "clip" => Any,
    ClipPath "clip-path" | "-webkit-clip-path" => Any,
    Transform "transform" | "-webkit-transform" => Functions("matrix translate scale rotate skew perspective"),
    TransformOrigin "transform-origin" | "-webkit-transform-origin" => Any,
    Translate "translate" => Any,
    Rotate "rotate" => Any,
    Scale "scale" => Any,
    Zoom "zoom" => Share,
    Backface "backface-visibility" | "-webkit-backface-visibility" => Words("visible hidden"),
    Transition "transition" | "transition-property" => Any,
    AnimationName "animation-name" | "-webkit-animation-name" => Any,
    AnimationDuration "animation-duration" => Any,
    AnimationDelay "animation-delay" => Any,
    AnimationCount "animation-iteration-count" => Any,
    AnimationDirection "animation-direction" => Any,
    AnimationFill "animation-fill-mode" | "-webkit-animation-fill-mode" => Any,
    AnimationState "animation-play-state" => Any,
}

impl Property {
    pub fn is_inherited(self) -> bool {
        self < Display
    }

    /// `None` where that is as good as no declaration.
    pub fn initial(self) -> Option<Values> {
        let word = match self {
            Color | Fill => "canvastext",
            TextFill | TextStrokeColor => "currentcolor",
            FontSize => "medium",
            Display => "inline",
            _ if self.is_inherited() => "normal",
            _ => return None,
        };
        Some([Value::Word(word.into())].into())
    }

    fn accepts(self, value: &[Value]) -> bool {
        let is_among = |value: &Value, words: &str| matches!(value, Value::Word(word) if words.split(' ').any(|own| own == &**word));
        let length = |value| Font::USUAL.length(value, Some(1.0));
        match (self.grammar(), value) {
            (_, []) => false,
            (Any, _) => true,
            (Colour, [only]) => colour(only, Palette::LIGHT).is_some(),
            (Share, [only]) => Font::USUAL.share(only).is_some(),
            (Words(words), [only]) => is_among(only, words),
            (Words(words), [outer, inner]) if self == Display => {
                is_among(outer, "block inline") && is_among(inner, words) && !is_among(inner, "none block inline")
            }
            (Size(_), [Value::Number(..0.0, _)]) => false,
            (Length(words) | Size(words), [only]) => length(only).is_some() || is_among(only, words),
            (Functions(names), _) => value.iter().all(|own| match own {
                Value::Function(name, _) => {
                    !name.starts_with("-m") && !name.starts_with("-o") && names.split(' ').any(|own| name.contains(own))
                }
                other => matches!(other, Value::Url(_) | Value::Sign(',')) || other.word() == "none",
            }),
            _ => false,
        }
    }
}

/// The properties that a declaration of this name sets, if any is read.
pub fn longhands(name: &str) -> Option<&'static [Property]> {
    Some(match name {
        "all" => ALL,
        "inset" => &[Top, Right, Bottom, Left],
        "inset-block" => &[Top, Bottom],
        "inset-inline" => &[Left, Right],
        "margin" => &[MarginTop, MarginRight, MarginBottom, MarginLeft],
        "margin-block" => &[MarginTop, MarginBottom],
        "margin-inline" => &[MarginLeft, MarginRight],
        "padding" => &[PaddingTop, PaddingRight, PaddingBottom, PaddingLeft],
        "padding-block" => &[PaddingTop, PaddingBottom],
        "padding-inline" => &[PaddingLeft, PaddingRight],
        "overflow" => &[OverflowX, OverflowY],
        "-webkit-text-stroke" => &[TextStrokeColor, TextStrokeWidth],
        "font" => &[FontStyle, FontWeight, FontSize, LineHeight, FontFamily],
        "background" => &[BackgroundColor, BackgroundImage, BackgroundSize, BackgroundRepeat, BackgroundClip],
        "animation" | "-webkit-animation" => &ALL[AnimationName as usize..],
        _ => return Property::named(name),
    })
}

/// The value of each of the [`longhands`], or `None` if the declaration is invalid.
pub fn expand(name: &str, value: &[Value], is_quirky: bool) -> Option<Vec<(Property, Values)>> {
    let properties = longhands(name)?;
    let parts = match (name, value) {
        (_, [keyword]) if KEYWORDS.contains(&keyword.word()) => {
            let value = Values::from(value);
            return Some(properties.iter().map(|&property| (property, value.clone())).collect());
        }
        (_, []) | ("all", _) => return None,
        ("font", _) => font(value)?,
        ("background", _) => background(value)?,
        ("animation" | "-webkit-animation", _) => animation(value),
        ("-webkit-text-stroke", _) => {
            let (colour, width) = value.iter().cloned().partition(|own| Color.accepts(std::slice::from_ref(own)));
            vec![colour, width]
        }
        _ if properties.len() == 1 => vec![value.to_vec()],
        _ if value.len() > properties.len() => return None,
        // A side that is left out is as the one opposite, or else as the first.
        _ => (0..properties.len())
            .map(|side| vec![value.get(side).or(value.get(side.saturating_sub(2))).unwrap_or(&value[0]).clone()])
            .collect(),
    };
    let longhand = |(&property, mut part): (&Property, Vec<Value>)| {
        if let (true, Length(_) | Size(_), [Value::Number(_, unit @ Unit::None)]) =
            (is_quirky, property.grammar(), &mut part[..])
        {
            *unit = Unit::Pixels;
        }
        if part.is_empty() {
            return Some((property, [Value::Word("initial".into())].into()));
        }
        property.accepts(&part).then(|| (property, part.into()))
    };
    properties.iter().zip(parts).map(longhand).collect()
}

fn font(value: &[Value]) -> Option<Vec<Vec<Value>>> {
    if matches!(value, [only] if matches!(only.word(), "caption" | "icon" | "menu" | "message-box" | "status-bar")) {
        return Some(vec![Vec::new(); 5]);
    }
    let (before, rest) = value.split_at(value.iter().position(|own| FontSize.accepts(std::slice::from_ref(own)))?);
    let (style, weight) = before.iter().cloned().partition(|own| matches!(own.word(), "italic" | "oblique"));
    let (height, family) = match &rest[1..] {
        [Value::Sign('/'), height, family @ ..] => (vec![height.clone()], family),
        family => (Vec::new(), family),
    };
    (!family.is_empty()).then(|| vec![style, weight, rest[..1].to_vec(), height, family.to_vec()])
}

fn background(value: &[Value]) -> Option<Vec<Vec<Value>>> {
    let [mut colour, mut pictures, mut sizes, mut repeats, mut clips] = [const { Vec::new() }; 5];
    for (index, layer) in commas(value).enumerate() {
        if index > 0 {
            [&mut pictures, &mut sizes, &mut repeats].into_iter().for_each(|list| list.push(Value::Sign(',')));
        }
        let mut is_size = false;
        for own in layer {
            let is_length = Top.accepts(std::slice::from_ref(own));
            match own.word() {
                "" if *own == Value::Sign('/') => is_size = true,
                word if is_size && (is_length || matches!(word, "cover" | "contain")) => sizes.push(own.clone()),
                "" if is_length => {}
                "left" | "right" | "top" | "bottom" | "center" | "scroll" | "fixed" | "local" => {}
                "repeat" | "repeat-x" | "repeat-y" | "no-repeat" | "space" | "round" => repeats.push(own.clone()),
                "text" | "border-box" | "padding-box" | "content-box" => clips.push(own.clone()),
                _ if BackgroundImage.accepts(std::slice::from_ref(own)) => pictures.push(own.clone()),
                _ => colour.push(own.clone()),
            }
        }
    }
    (colour.len() <= 1).then(|| vec![colour, pictures, sizes, repeats, clips])
}

fn animation(value: &[Value]) -> Vec<Vec<Value>> {
    let mut lists = vec![Vec::new(); ALL.len() - AnimationName as usize];
    for (index, one) in commas(value).enumerate() {
        if index > 0 {
            lists.iter_mut().for_each(|list| list.push(Value::Sign(',')));
        }
        let mut times = [AnimationDuration, AnimationDelay].into_iter();
        for own in one {
            let property = match (own.word(), Font::USUAL.quantity(own, None)) {
                (_, Some((_, Unit::Seconds))) => times.next(),
                ("infinite", _) | (_, Some(_)) => Some(AnimationCount),
                ("normal" | "reverse" | "alternate" | "alternate-reverse", _) => Some(AnimationDirection),
                ("none" | "forwards" | "backwards" | "both", _) => Some(AnimationFill),
                ("running" | "paused", _) => Some(AnimationState),
                ("linear" | "ease" | "ease-in" | "ease-out" | "ease-in-out" | "step-start" | "step-end", _) => None,
                _ => own.as_function().is_none().then_some(AnimationName),
            };
            if let Some(property) = property {
                lists[property as usize - AnimationName as usize].push(own.clone());
            }
        }
    }
    lists
}
