//! Gathers a page's runs of text into paragraphs, with blanks collapsed as a browser collapses them.

use std::borrow::Cow;

use docmoat_model::math::Math;
use docmoat_model::prose::{Flow, Role};
use docmoat_model::{Draft, Result};
use docmoat_protocol::Style;

use super::look::Look;

/// Mail pads its preview line with these, which draw nothing.
const FILLERS: [char; 6] = ['\u{200B}', '\u{200C}', '\u{34F}', '\u{AD}', '\u{FEFF}', '\0'];
/// Room beside these parts no words.
const OPENING_SIGNS: &str = "([{“‘«#@";
const CURRENCIES: [char; 4] = ['$', '€', '£', '¥'];
const CLOSING_SIGNS: &str = ")]}”’».,;:!?%";

#[derive(Default)]
pub struct Lines<'t> {
    /// With the setting of its first run.
    open: Option<(Setting<'t>, Draft)>,
    /// Where the link that the last run is in starts, and its target.
    link: Option<(usize, &'t str)>,
    /// What parts the next word from the one before.
    gap: Gap,
    /// The paragraph has an element that says which of it is code, whatever the faces.
    has_code_element: bool,
    /// The label of the item whose first paragraph is yet to end, with its depth.
    pub label: Option<(String, Style, u8)>,
}

#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
enum Gap {
    #[default]
    None,
    Room,
    Space,
    Line,
}

/// What a run of text is part of.
#[derive(Clone, Copy)]
pub struct Setting<'t> {
    pub look: Look,
    pub role: Role,
    pub link: Option<&'t str>,
    pub quote_depth: u8,
    /// That of the listing which it is in.
    pub language: Option<&'t str>,
    /// It is known to be main content, which keeps a paragraph that began outside it.
    pub is_main: bool,
}

pub fn is_blank(text: &str) -> bool {
    text.chars().all(|character| character.is_whitespace() || FILLERS.contains(&character))
}

/// Whether a sign makes one word of two texts that have room between them, as a price's parts often have.
fn belong_together(before: &str, after: &str) -> bool {
    /// More than the digits of any price.
    const REACH: usize = 16;
    let ending = &before[before.ceil_char_boundary(before.len().saturating_sub(REACH))..];
    match (ending.strip_suffix(CURRENCIES), after.strip_prefix(['.', ','])) {
        (Some(rest), _) => !rest.trim_end().ends_with(char::is_numeric),
        (_, Some(rest)) if rest.starts_with(char::is_numeric) => {
            ending.trim_end_matches(|it: char| it.is_numeric() || it == ',').ends_with(CURRENCIES)
        }
        _ => {
            ending
                .strip_suffix(|last| OPENING_SIGNS.contains(last))
                .is_some_and(|it| !it.ends_with(char::is_alphanumeric))
                || after.starts_with(|first| CLOSING_SIGNS.contains(first))
        }
    }
}

impl<'t> Lines<'t> {
    pub fn push(&mut self, text: &str, setting: &Setting<'t>, flow: &mut Flow) -> Result {
        let Setting { look, role, .. } = setting;
        // Code that is pasted into a page or a mail is indented with blanks that do not collapse.
        let is_indented = look.is_monospaced() && text.contains('\u{A0}');
        let keeps_blanks = look.keeps_blanks && (self.open.is_some() || *role == Role::Code || look.is_monospaced());
        if is_blank(text) && !keeps_blanks && !is_indented {
            if text.contains(char::is_whitespace) {
                self.space();
            }
            return Ok(());
        }
        let is_blank = |character: char| {
            !look.keeps_blanks && (character.is_ascii_whitespace() || (character == '\u{A0}' && !is_indented))
        };
        if text.starts_with(is_blank) {
            self.space();
        }
        let mut words = Cow::Borrowed(text.trim_matches(is_blank));
        if !look.keeps_blanks && (words.contains("  ") || words.contains(|sign| sign != ' ' && is_blank(sign))) {
            words = words.split(is_blank).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ").into();
        }
        if is_indented {
            words = words.replace('\u{A0}', " ").into();
        }
        let mut style = look.style();
        // A heading or a listing is set off as a whole.
        style.bold &= !matches!(role, Role::Heading(_) | Role::Code);
        style.italic &= *role != Role::Code;
        style.code &= *role != Role::Code;
        self.has_code_element |= look.is_code;
        let words = look.typeface.unwrap_or_default().shown(&words);
        self.start_run(&words, setting, flow)?.push_styled(&words, style);
        if text.ends_with(is_blank) {
            self.space();
        }
        Ok(())
    }

    pub fn push_math(&mut self, math: &Math, setting: &Setting<'t>, flow: &mut Flow) -> Result {
        self.start_run("", setting, flow).map(|draft| _ = draft.push_math(math, setting.look.style()))
    }

    pub fn push_latex(&mut self, typed: &str, setting: &Setting<'t>, flow: &mut Flow) -> Result {
        self.start_run("", setting, flow).map(|draft| _ = draft.push_latex(typed, setting.look.style()))
    }

    /// Gives the paragraph, ready for `words`.
    fn start_run(&mut self, words: &str, setting: &Setting<'t>, flow: &mut Flow) -> Result<&mut Draft> {
        let (_, draft) = self.open.get_or_insert_with(|| (*setting, flow.begin()));
        draft.keep_if(setting.is_main);
        let has_left = |(_, open): &mut (usize, &str)| !setting.link.is_some_and(|own| std::ptr::eq(own, *open));
        if let Some((start, target)) = self.link.take_if(has_left) {
            draft.link(start, target);
        }
        match std::mem::take(&mut self.gap) {
            Gap::Room if belong_together(draft.text(), words) => {}
            Gap::Room | Gap::Space if !draft.text().is_empty() && !draft.text().ends_with([' ', '\n']) => {
                draft.push_blank(setting.look.style());
            }
            Gap::Line => drop(draft.push("\n")),
            _ => {}
        }
        if let (None, Some(target)) = (self.link, setting.link) {
            // Every paragraph of a link repeats its address.
            flow.sink.job.expand(target.len() as u64)?;
            self.link = Some((draft.text().len(), target));
        }
        Ok(draft)
    }

    /// For room that is no blank, as between the items of a flex box.
    pub fn make_room(&mut self) {
        if self.gap < Gap::Room {
            self.gap = Gap::Room;
        }
    }

    pub fn space(&mut self) {
        if self.gap < Gap::Space {
            self.gap = Gap::Space;
        }
    }

    /// An empty line ends the paragraph, since that is how mail is typed.
    pub fn break_line(&mut self, flow: &mut Flow) -> Result {
        if std::mem::replace(&mut self.gap, Gap::Line) == Gap::Line { self.end(flow) } else { Ok(()) }
    }

    pub fn end(&mut self, flow: &mut Flow) -> Result {
        self.gap = Gap::None;
        let Some((Setting { mut role, quote_depth, language, .. }, mut draft)) = self.open.take() else {
            return Ok(());
        };
        if let Some((start, target)) = self.link.take() {
            draft.link(start, target);
        }
        if !std::mem::take(&mut self.has_code_element) && role != Role::Code {
            role = flow.by_face(role, &mut draft);
        }
        if let Some((label, style, depth)) = self.label.take_if(|_| !draft.text().trim().is_empty()) {
            if role == Role::Code {
                let empty = flow.begin();
                let label = flow.labelled(&label, style, empty);
                flow.end(Role::ListItem(depth), label)?;
            } else {
                draft = flow.labelled(&label, style, draft);
            }
            if matches!(role, Role::Text | Role::Typed) {
                role = Role::ListItem(depth);
            }
        }
        if role == Role::Code {
            draft.label(language.unwrap_or_default());
        } else if quote_depth > 0 {
            draft.quote(quote_depth);
            role = Role::Text;
        }
        flow.end(role, draft)
    }
}
