//! What MTEF's templates and embellishments draw. Its two versions number the templates differently.

use docmoat_model::math::{Construct, Math};

/// The brackets of the first templates, in both versions.
const FENCES: [[&str; 2]; 8] =
    [["⟨", "⟩"], ["(", ")"], ["{", "}"], ["[", "]"], ["|", "|"], ["‖", "‖"], ["⌊", "⌋"], ["⌈", "⌉"]];
const INTERVAL_ENDS: [&str; 4] = ["(", ")", "[", "]"];

pub enum Template {
    /// It has its slots in the order of the construct's parts.
    Plain(Construct),
    Fenced(&'static str, &'static str),
    Scripts,
    /// They stand before their base, which follows the template.
    Prescripts,
    /// An operator whose sign is given last.
    AnyOperator,
    /// A brace, and the words beyond it.
    Brace {
        is_above: bool,
    },
    /// An arrow with words over it, under it or both.
    Arrow {
        sign: char,
        starts_below: bool,
    },
    Dirac,
}

impl Template {
    /// As MathType numbers them.
    pub fn new(selector: u8, variation: u8) -> Self {
        let has = |bit: u8| variation & bit != 0;
        let accent = |mark| Self::Plain(Construct::Accent(mark));
        match selector {
            0..8 => Self::fences(FENCES[usize::from(selector)], [has(1), has(2)]),
            8 => Self::fences(["⟦", "⟧"], [has(1), has(2)]),
            9 => {
                Self::Fenced(INTERVAL_ENDS[usize::from(variation & 3)], INTERVAL_ENDS[usize::from(variation >> 4 & 3)])
            }
            10 => Self::Plain(Construct::Root),
            11 => Self::Plain(Construct::Fraction { has_bar: true }),
            12 => accent('\u{332}'),
            13 => accent('\u{305}'),
            14 => {
                let sign =
                    if has(0x03) { '⇌' } else { ['→', '←', '→', '↔'][usize::from(variation >> 4 & 3)] };
                Self::Arrow { sign, starts_below: false }
            }
            15 => Self::operator(
                if has(4) { ["∮", "∮", "∯", "∰"] } else { ["∫", "∫", "∬", "∭"] }[usize::from(variation & 3)],
            ),
            16..=20 => Self::operator(["∑", "∏", "∐", "⋃", "⋂"][usize::from(selector - 16)]),
            21 | 22 => Self::AnyOperator,
            23 => Self::Plain(Construct::Limits),
            24 | 25 => Self::Brace { is_above: has(1) },
            27..=29 if has(1) => Self::Prescripts,
            27..=29 => Self::Scripts,
            30 => Self::Dirac,
            31 => accent(['\u{20D7}', '\u{20D6}', '\u{20D7}', '\u{20E1}'][usize::from(variation & 3)]),
            32 => accent('\u{303}'),
            33 => accent('\u{302}'),
            34 => Self::Plain(Construct::Brace { sign: '⌢', is_above: true }),
            36 => Self::Plain(Construct::Cancelled),
            37 => Self::Plain(Construct::Boxed),
            _ => Self::Plain(Construct::Stack),
        }
    }

    /// As Equation Editor does.
    pub fn old(selector: u8, variation: u8) -> Self {
        match selector {
            0..8 => Self::fences(FENCES[usize::from(selector)], [variation != 2, variation != 1]),
            8..=12 => Self::new(9, [0x22, 0x33, 0x23, 0x12, 0x30][usize::from(selector - 8)]),
            13 => Self::new(10, 0),
            14 | 41 => Self::new(11, 0),
            15 => Self::Scripts,
            16 | 17 => Self::new(selector - 4, 0),
            18..=20 => {
                Self::Arrow { sign: ['←', '→', '↔'][usize::from(selector - 18)], starts_below: variation == 1 }
            }
            21 if variation >= 3 => Self::operator("∮"),
            21..=23 => Self::new(15, selector - 20),
            24..=26 => Self::new(15, selector - 23),
            27 | 28 => Self::Brace { is_above: selector == 27 },
            29..=38 => Self::new(16 + (selector - 29) / 2, 0),
            39 => Self::Plain(Construct::Limits),
            42 | 43 => Self::AnyOperator,
            44 => Self::Prescripts,
            45 => Self::Dirac,
            46 | 47 => Self::new(31, variation.wrapping_add(1)),
            48 => Self::new(34, 0),
            _ => Self::Plain(Construct::Stack),
        }
    }

    fn fences([open, close]: [&'static str; 2], [has_open, has_close]: [bool; 2]) -> Self {
        Self::Fenced(if has_open { open } else { "" }, if has_close { close } else { "" })
    }

    fn operator(sign: &str) -> Self {
        Self::Plain(Construct::Operator(sign.into()))
    }

    pub fn filled(self, mut slots: Vec<Math>, signs: &[char]) -> Math {
        let mut slot =
            |index: usize| slots.get_mut(index).map_or(Math::EMPTY, |own| std::mem::replace(own, Math::EMPTY));
        match self {
            Self::Plain(construct) => Math::Node(construct, slots),
            Self::Fenced(open, close) => Math::fenced(open, "", close, vec![slot(0)]),
            Self::Scripts | Self::Prescripts => Math::Node(Construct::Prescripts, vec![Math::EMPTY, slot(0), slot(1)]),
            Self::AnyOperator => {
                let sign = if signs.is_empty() { slot(3).linear() } else { signs.iter().collect() };
                Math::Node(Construct::Operator(sign), slots)
            }
            Self::Brace { is_above } => {
                let sign = if is_above { '⏞' } else { '⏟' };
                let (braced, words) = (Math::Node(Construct::Brace { sign, is_above }, vec![slot(0)]), slot(1));
                Math::Node(
                    Construct::Limits,
                    if is_above { vec![braced, Math::EMPTY, words] } else { vec![braced, words] },
                )
            }
            Self::Arrow { sign, starts_below } => {
                let (under, over) = if starts_below { (slot(0), slot(1)) } else { (slot(1), slot(0)) };
                Math::Node(Construct::Limits, vec![Math::Text(sign.into()), under, over])
            }
            Self::Dirac => Math::fenced("⟨", "|", "⟩", slots),
        }
    }
}

pub fn embellished(base: Math, kind: u8) -> Math {
    let primed = |base, primes: &str| Math::row(vec![base, Math::Text(primes.into())]);
    let mark = match kind {
        2 => '\u{307}',
        3 => '\u{308}',
        4 => '\u{20DB}',
        5 => return primed(base, "′"),
        6 => return primed(base, "″"),
        18 => return primed(base, "‴"),
        8 => '\u{303}',
        9 => '\u{302}',
        10 => '\u{338}',
        11 | 14 => '\u{20D7}',
        12 | 15 => '\u{20D6}',
        13 => '\u{20E1}',
        16 | 21..=23 => return Math::Node(Construct::Cancelled, vec![base]),
        17 => '\u{305}',
        20 => '\u{306}',
        29 => '\u{332}',
        _ => return base,
    };
    Math::Node(Construct::Accent(mark), vec![base])
}
