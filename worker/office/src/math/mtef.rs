//! MTEF, in which Equation Editor (version 3) and MathType (version 5) store an equation: nested lists of records.

use docmoat_model::container::Bytes;
use docmoat_model::math::{Construct, Face, Math};

use super::templates::{Template, embellished};

const MOST_DEPTH: u32 = 64;

const END: u8 = 0;
const LINE: u8 = 1;
const CHARACTER: u8 = 2;
const TEMPLATE: u8 = 3;
const PILE: u8 = 4;
const MATRIX: u8 = 5;
const EMBELLISHMENT: u8 = 6;
const RULER: u8 = 7;
const FONT: u8 = 8;
const SIZE: u8 = 9;
const COLOUR: u8 = 15;
const COLOUR_DEFINITION: u8 = 16;
const FONT_DEFINITION: u8 = 17;
const PREFERENCES: u8 = 18;
const ENCODING: u8 = 19;

const IS_NUDGED: u8 = 0x08;
const IS_EMPTY_LINE: u8 = 0x01;
const HAS_RULER: u8 = 0x02;
const HAS_SPACING: u8 = 0x04;

/// From an object's `Equation Native` stream. `None` if that is damaged, or of another version.
pub fn read(stream: &[u8]) -> Option<Math> {
    let header_bytes = Bytes(stream).u16()?;
    let mut bytes = Bytes(stream.get(header_bytes.into()..)?);
    let version = bytes.array::<5>().filter(|header| matches!(header[0], 3 | 5))?[0];
    let mut records = Records { bytes, is_old: version == 3 };
    if !records.is_old {
        records.name()?;
        records.bytes.skip(1)?;
    }
    Some(line(records.list(0)?))
}

struct Records<'b> {
    bytes: Bytes<'b>,
    is_old: bool,
}

enum Item {
    Character(char, Option<Face>),
    /// A line, a pile or a matrix, which may fill a template's slot.
    Slot(Math),
    Other(Math),
    /// They belong to what comes before them.
    Scripts([Math; 2]),
    Embellishment(u8),
}

impl Records<'_> {
    fn list(&mut self, depth: u32) -> Option<Vec<Item>> {
        let mut items = (depth < MOST_DEPTH).then(Vec::new)?;
        loop {
            // Some writers leave out the last end.
            let tag = self.bytes.u8().or((depth == 0).then_some(END))?;
            let kind = if self.is_old { tag & 0xF } else { tag };
            match kind {
                END => return Some(items),
                LINE..=EMBELLISHMENT => {
                    let options = if self.is_old { tag >> 4 } else { self.bytes.u8()? };
                    if options & IS_NUDGED != 0 && self.bytes.array()? == [128, 128] {
                        self.bytes.skip(4)?;
                    }
                    items.push(self.item(kind, options, depth + 1)?);
                }
                _ => self.skip_setting(kind)?,
            }
        }
    }

    fn item(&mut self, kind: u8, options: u8, depth: u32) -> Option<Item> {
        Some(match kind {
            LINE => {
                self.bytes.skip(if options & HAS_SPACING == 0 { 0 } else { 2 })?;
                self.skip_own_ruler(options)?;
                Item::Slot(if options & IS_EMPTY_LINE == 0 { line(self.list(depth)?) } else { Math::EMPTY })
            }
            CHARACTER => self.character(options, depth)?,
            TEMPLATE => self.template(depth)?,
            PILE => {
                self.bytes.skip(2)?;
                self.skip_own_ruler(options)?;
                Item::Slot(Math::Node(Construct::Stack, slots(self.list(depth)?).0))
            }
            MATRIX => {
                let [rows, columns] = self.bytes.skip(3)?.array()?.map(usize::from);
                // Two bits for each line between and around them.
                self.bytes.skip((rows + 1).div_ceil(4) + (columns + 1).div_ceil(4))?;
                let mut cells = slots(self.list(depth)?).0.into_iter().peekable();
                let row = || cells.peek().is_some().then(|| cells.by_ref().take(columns.max(1)).collect());
                let rows = std::iter::from_fn(row).map(|cells| Math::Node(Construct::MatrixRow, cells));
                Item::Slot(Math::Node(Construct::Stack, rows.collect()))
            }
            _ => Item::Embellishment(self.bytes.u8()?),
        })
    }

    fn character(&mut self, options: u8, depth: u32) -> Option<Item> {
        let (style, has) = (self.number()?, |bit: u8| !self.is_old && options & bit != 0);
        let (has_code, place_bytes) = (!has(0x20), usize::from(has(0x04)) + 2 * usize::from(has(0x10)));
        let code = if has_code { self.bytes.u16()? } else { 0xFFFD };
        self.bytes.skip(place_bytes)?;
        let (sign, face) = sign(code, style.wrapping_sub(128));
        if options & if self.is_old { 0x02 } else { 0x01 } == 0 {
            return Some(Item::Character(sign, face));
        }
        let marks = self.list(depth)?.into_iter().take(MOST_DEPTH as usize);
        let marks = marks.filter_map(|item| if let Item::Embellishment(kind) = item { Some(kind) } else { None });
        Some(Item::Other(marks.fold(Math::Text(sign.into()).styled(face), embellished)))
    }

    fn template(&mut self, depth: u32) -> Option<Item> {
        let [selector, variation] = self.bytes.array()?;
        let is_long = !self.is_old && variation & 0x80 != 0;
        self.bytes.skip(1 + usize::from(is_long))?;
        let (slots, signs) = slots(self.list(depth)?);
        let template =
            if self.is_old { Template::old(selector, variation) } else { Template::new(selector, variation) };
        Some(match template {
            Template::Scripts => {
                let mut slots = slots.into_iter();
                Item::Scripts([(); 2].map(|()| slots.next().unwrap_or(Math::EMPTY)))
            }
            _ => Item::Other(template.filled(slots, &signs)),
        })
    }

    /// Sizes, fonts, colours and preferences, of which only the length matters.
    fn skip_setting(&mut self, kind: u8) -> Option<()> {
        let length = match kind {
            RULER => 3 * usize::from(self.bytes.u8()?),
            FONT if self.is_old => return self.bytes.skip(2).map(drop).and_then(|()| self.name()),
            FONT => self.number().map(|_| 1)?,
            SIZE => match self.bytes.u8()? {
                100 => 3,
                101 => 2,
                _ => 1,
            },
            10..COLOUR => 0,
            _ if self.is_old => return None,
            COLOUR => self.number().map(|_| 0)?,
            COLOUR_DEFINITION => {
                let options = self.bytes.u8()?;
                self.bytes.skip(if options & 0x01 == 0 { 6 } else { 8 })?;
                return if options & 0x04 == 0 { Some(()) } else { self.name() };
            }
            FONT_DEFINITION => return self.number().and_then(|_| self.name()),
            ENCODING => return self.name(),
            PREFERENCES => return self.skip_preferences(),
            100.. => self.number()?.into(),
            _ => return None,
        };
        self.bytes.skip(length).map(drop)
    }

    fn skip_own_ruler(&mut self, options: u8) -> Option<()> {
        if options & HAS_RULER == 0 {
            return Some(());
        }
        // MathType leaves out the tag that its description has here.
        self.bytes.skip(usize::from(self.bytes.0.first() == Some(&RULER)))?;
        self.skip_setting(RULER)
    }

    /// Two lists of lengths, each of which ends in a nibble of ones, and then the styles.
    fn skip_preferences(&mut self) -> Option<()> {
        self.bytes.skip(1)?;
        for _ in 0..2 {
            let mut left = self.bytes.u8()?;
            while left > 0 {
                let byte = self.bytes.u8()?;
                left = left.saturating_sub(u8::from(byte >> 4 == 0xF) + u8::from(byte & 0xF == 0xF));
            }
        }
        for _ in 0..self.bytes.u8()? {
            let has_font = self.number()? != 0;
            self.bytes.skip(has_font.into())?;
        }
        Some(())
    }

    fn number(&mut self) -> Option<u16> {
        match self.bytes.u8()? {
            0xFF if !self.is_old => self.bytes.u16(),
            small => Some(small.into()),
        }
    }

    fn name(&mut self) -> Option<()> {
        self.bytes.skip(memchr::memchr(0, self.bytes.0)? + 1).map(drop)
    }
}

/// Codes are Unicode's, with blanks and some alphabets in the private use area.
fn sign(code: u16, style: u16) -> (char, Option<Face>) {
    let letter = |first: u16| ('A'..='Z').chain('a'..='z').nth(usize::from(code - first)).unwrap_or('\u{FFFD}');
    let face = match style {
        1 => Some(Face::Words),
        2 => Some(Face::Upright),
        7 => Some(Face::Bold),
        _ => None,
    };
    match code {
        0xEB00 | 0xEB01 | 0xEF00 | 0xEF01 | 0xEF07 => ('\u{200B}', None),
        0xEB02..=0xEB08 | 0xEF02..=0xEF0A => (' ', None),
        0xF000..0xF034 => (letter(0xF000), Some(Face::Fraktur)),
        0xF080..0xF0B4 => (letter(0xF080), Some(Face::Blackboard)),
        0xF100..0xF134 => (letter(0xF100), Some(Face::Script)),
        _ => (char::from_u32(code.into()).unwrap_or('\u{FFFD}'), face),
    }
}

/// What fills a template, and the signs that it draws.
fn slots(items: Vec<Item>) -> (Vec<Math>, Vec<char>) {
    let (mut slots, mut signs) = (Vec::new(), Vec::new());
    for item in items {
        match item {
            Item::Slot(math) | Item::Other(math) => slots.push(math),
            Item::Character(sign, _) => signs.push(sign),
            Item::Scripts(_) | Item::Embellishment(_) => {}
        }
    }
    (slots, signs)
}

fn line(items: Vec<Item>) -> Math {
    let (mut parts, mut items) = (Vec::new(), items.into_iter().peekable());
    while let Some(item) = items.next() {
        let part = match item {
            // The letters of a word or a name go together, as do the digits of a number.
            Item::Character(first, face) => {
                let goes_on = |next: char| match face {
                    Some(Face::Words) => true,
                    Some(Face::Upright) => first.is_alphabetic() && next.is_alphabetic(),
                    _ => first.is_ascii_digit() && next.is_ascii_digit(),
                };
                let is_more = |it: &Item| matches!(it, Item::Character(next, own) if *own == face && goes_on(*next));
                let mut text = String::from(first);
                while let Some(Item::Character(next, _)) = items.next_if(is_more) {
                    text.push(next);
                }
                Math::Text(text).styled(face)
            }
            Item::Slot(math) | Item::Other(math) => math,
            Item::Scripts([lower, upper]) => {
                // Scripts upon scripts stand side by side, so that a row of them makes no deep tree.
                let base = parts.pop_if(|last| !matches!(last, Math::Node(Construct::Scripts, _)));
                Math::Node(Construct::Scripts, vec![base.unwrap_or(Math::EMPTY), lower, upper])
            }
            Item::Embellishment(_) => continue,
        };
        parts.push(part);
    }
    Math::row(parts)
}
