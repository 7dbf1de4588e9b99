//! What a document defines before its text: fonts, colours, styles and lists.

use docmoat_model::Job;
use docmoat_model::prose::{LEVELS, Level, List, Lists, Role};
use docmoat_model::style::{Rgb, Typeface};
use encoding_rs::UTF_8;
use rustc_hash::FxHashMap;

use super::characters::{Charset, plain_text};
use super::lexer::{Group, Item, Lexer, Token};
use super::state::State;
use crate::word::StoredLevel;

#[derive(Clone, Copy, Default)]
pub struct Font {
    charset: Option<Charset>,
    pub typeface: Typeface,
}

pub struct Definitions {
    charset: Charset,
    /// What the request names, which stands in for the document's code page and for the Western one.
    asked_charset: Option<Charset>,
    /// The document's own `\uc`.
    pub fallback: usize,
    pub default_font: i32,
    fonts: FxHashMap<i32, Font>,
    colours: Vec<Option<Rgb>>,
    roles: FxHashMap<i32, Role>,
    pub lists: Lists,
}

impl Definitions {
    pub fn new(job: &Job) -> Self {
        Self {
            charset: Charset::WESTERN,
            asked_charset: job.encoding.map(Charset::Page),
            fallback: 1,
            default_font: 0,
            fonts: FxHashMap::default(),
            colours: Vec::new(),
            roles: FxHashMap::default(),
            lists: Lists::default(),
        }
    }

    /// Takes a control word that may say how the document is encoded.
    pub fn set(&mut self, name: &[u8], number: i32) {
        match name {
            b"mac" => self.charset = Charset::of_code_page(10000),
            b"pc" | b"pca" => self.charset = Charset::Unknown,
            b"ansicpg" => self.charset = Charset::of_code_page(number),
            b"deff" => self.default_font = number,
            _ => {}
        }
    }

    pub fn font(&self, number: Option<i32>) -> Font {
        self.fonts.get(&number.unwrap_or(self.default_font)).copied().unwrap_or_default()
    }

    pub fn charset(&self, font: Font) -> Charset {
        let overrides_western = self.asked_charset.is_some() || self.charset == Charset::Page(UTF_8);
        let own = font.charset.filter(|own| *own != Charset::WESTERN || !overrides_western);
        own.or(self.asked_charset).unwrap_or(self.charset)
    }

    /// The text of a group that holds a name or a value.
    pub fn text(&self, group: Group) -> String {
        let font = group.number("f").map(|number| self.font(Some(number))).unwrap_or_default();
        plain_text(group, self.charset(font), self.fallback)
    }

    /// `None` is the automatic colour.
    pub fn colour(&self, index: i32) -> Option<Rgb> {
        *self.colours.get(index as usize)?
    }

    pub fn role(&self, style: i32) -> Option<Role> {
        self.roles.get(&style).copied()
    }

    /// Each font's name ends with a semicolon, and its group is optional.
    pub fn read_fonts(&mut self, table: Group) {
        let (mut lexer, mut number, mut name) = (Lexer(table.0), 0, Vec::new());
        while let Some(token) = lexer.token() {
            match token {
                Token::Symbol(b'*') => _ = lexer.rest_of_group(),
                Token::Word(b"f", Some(next)) => {
                    number = next;
                    name = Vec::new();
                    self.fonts.insert(number, Font::default());
                }
                Token::Word(b"fcharset", Some(own)) => {
                    self.fonts.entry(number).or_default().charset = Charset::of_font(own)
                }
                Token::Word(b"cpg", Some(page)) => {
                    self.fonts.entry(number).or_default().charset.get_or_insert(Charset::of_code_page(page));
                }
                Token::Text(text) => {
                    name.extend(text.iter().take_while(|byte| **byte != b';'));
                    if text.contains(&b';') {
                        self.name_font(number, &std::mem::take(&mut name));
                    }
                }
                _ => {}
            }
        }
    }

    fn name_font(&mut self, number: i32, name: &[u8]) {
        let font = self.fonts.entry(number).or_default();
        font.typeface = Typeface::named(String::from_utf8_lossy(name).trim());
        if font.typeface.symbol_font().is_some() {
            font.charset = Some(Charset::Symbols);
        }
    }

    pub fn read_colours(&mut self, table: Group) {
        let mut colour = None;
        self.colours.clear();
        for item in table.items() {
            match item {
                Item::Token(Token::Word(name, Some(value))) => {
                    if let Some(channel) = [&b"red"[..], b"green", b"blue"].iter().position(|known| *known == name) {
                        colour.get_or_insert(Rgb::BLACK).0[channel] = value as u8;
                    }
                }
                Item::Token(Token::Text(text)) => {
                    self.colours.extend(text.iter().filter(|byte| **byte == b';').map(|_| colour.take()));
                }
                _ => {}
            }
        }
    }

    /// A paragraph repeats all that its style sets, so only the style's role is needed, or its base's.
    pub fn read_styles(&mut self, sheet: Group) {
        for style in sheet.groups() {
            let Some(number) = style.number("s") else { continue };
            let by_name = || Role::of_style(self.text(style).split(';').next()?);
            let role = style.number("outlinelevel").map(|level| Role::of_outline(level as u32)).or_else(by_name);
            let role = role.or_else(|| self.role(style.number("sbasedon")?));
            self.roles.extend(role.map(|role| (number, role)));
        }
    }

    pub fn read_lists(&mut self, table: Group) {
        for list in table.children("list") {
            let mut stored = list.children("listlevel");
            let levels = std::array::from_fn(|_| stored.next().map(|level| self.level(level)));
            self.lists.define(list.number("listid").unwrap_or(0) as u32, levels);
        }
    }

    pub fn read_list_overrides(&mut self, table: Group) {
        for entry in table.children("listoverride") {
            let mut list = List { definition: entry.number("listid").unwrap_or(0) as u32, ..List::default() };
            for (depth, change) in entry.children("lfolevel").take(LEVELS).enumerate() {
                let level = change.child("listlevel");
                list.levels[depth] = level.map(|level| self.level(level));
                let start = change.number("listoverridestartat").and(level.unwrap_or(change).number("levelstartat"));
                list.restarts[depth] = start.map(|start| start.max(0) as u32);
            }
            self.lists.by_number.insert(entry.number("ls").unwrap_or(0) as u32, list);
        }
    }

    fn level(&self, level: Group) -> Box<Level> {
        let font = self.font(level.number("f"));
        let stored = level.child("leveltext").map(|text| plain_text(text, self.charset(font), self.fallback));
        // The text has its length in front, which is not always right, and a semicolon behind.
        let text: String = stored.unwrap_or_default().chars().skip(1).collect();
        let is_on = |name| level.number(name).is_some_and(|value| value != 0);
        StoredLevel {
            format_code: level.number("levelnfcn").or_else(|| level.number("levelnfc")).unwrap_or(0) as usize,
            start: level.number("levelstartat").unwrap_or(1).max(0) as u32,
            text: text.rsplit_once(';').map_or(&text, |(text, _)| text),
            style: State::look_of(level, self),
            restarts_after: is_on("levelnorestart").then_some(0),
            is_legal: is_on("levellegal"),
        }
        .resolve()
    }
}
