//! The groups whose content is not more of the text around them.

use docmoat_model::Result;
use docmoat_model::prose::{Aside, Flow, FormValue, NoteKind, NoteMark, Page, Side};
use docmoat_model::style::SymbolFont;
use docmoat_protocol::LimitationCode;
use memchr::memmem;

use super::lexer::{Group, Token};
use super::state::State;
use super::text::Text;
use crate::objects::push_equation;

impl<'a> Text<'_, '_, 'a> {
    /// Takes the rest of the group if `name` says what that is for. An optional one that is not known is skipped.
    pub(super) fn destination(&mut self, name: &[u8], is_optional: bool, flow: &mut Flow) -> Result<bool> {
        let read: fn(&mut Self, &[u8], Group<'a>, &mut Flow) -> Result = match name {
            b"fonttbl" | b"colortbl" | b"stylesheet" | b"listtable" | b"listoverridetable" => Self::define,
            b"header" | b"headerl" | b"headerr" | b"headerf" | b"footer" | b"footerl" | b"footerr" | b"footerf" => {
                Self::margin
            }
            b"listtext" | b"pntext" | b"pn" | b"atnauthor" | b"formfield" => Self::remember,
            b"footnote" | b"annotation" | b"pict" | b"shp" | b"shpgrp" | b"do" | b"moMath" | b"objdata" => Self::insert,
            b"object" if self.embedded_equation(flow)? => |_, _, _, _| Ok(()),
            b"background" => |text, _, content, flow| {
                text.rtf.set_background(content, flow);
                Ok(())
            },
            // Data about the document, and copies for older readers.
            b"info" | b"nonshppict" | b"nonesttables" | b"shprslt" | b"mmathPict" | b"ftnsep" | b"ftnsepc"
            | b"ftncn" | b"aftnsep" | b"aftnsepc" | b"aftncn" | b"xe" | b"tc" | b"tcn" | b"revtbl" | b"filetbl"
            | b"template" | b"bkmkstart" | b"bkmkend" | b"objclass" | b"objname" | b"pnseclvl" => |_, _, _, _| Ok(()),
            _ if self.enter(name, flow)? => return Ok(true),
            _ if is_optional => |_, _, _, _| Ok(()),
            _ => return Ok(false),
        };
        let content = self.lexer.rest_of_group();
        read(self, name, content, flow)?;
        self.close_group(flow)?;
        // What a list's group says holds for the paragraph around it.
        self.state.paragraph.has_old_bullet |= name == b"pn" && content.number("pnlvlblt").is_some();
        Ok(true)
    }

    /// Adds the object that has just started, if it is an equation that can be read. Its picture is then not needed.
    fn embedded_equation(&mut self, flow: &mut Flow) -> Result<bool> {
        let Some((math, size)) = self.rtf.embedded_equation(self.lexer)? else { return Ok(false) };
        self.open_paragraph(self.lexer, flow)?;
        push_equation(&math, size, &self.state.look, self.story.surface(), flow).map(|()| true)
    }

    /// Starts a group whose content is read as text, if `name` marks one.
    fn enter(&mut self, name: &[u8], flow: &mut Flow) -> Result<bool> {
        match name {
            b"field" if !self.state.is_field => {
                self.open_paragraph(self.lexer, flow)?;
                self.state.is_field = true;
                flow.fields().begin();
            }
            b"fldrslt" => flow.fields().separate(),
            // Its first group is for readers that lack Unicode, and its second says the same for the others.
            b"upr" => {
                let mut after = self.lexer;
                if after.token() == Some(Token::Open) {
                    after.rest_of_group();
                    self.lexer = after;
                }
            }
            b"objlink" | b"objautlink" | b"subdocument" => {
                flow.sink.limitation(LimitationCode::ExternalContentNotRead)?
            }
            b"fldinst" | b"ud" | b"shppict" | b"moMathPara" | b"result" | b"cs" => {}
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn define(&mut self, name: &[u8], table: Group<'a>, _: &mut Flow) -> Result {
        let definitions = &mut self.rtf.definitions;
        match name {
            b"fonttbl" => definitions.read_fonts(table),
            b"colortbl" => definitions.read_colours(table),
            b"stylesheet" => definitions.read_styles(table),
            b"listtable" => definitions.read_lists(table),
            _ => definitions.read_list_overrides(table),
        }
        Ok(())
    }

    fn margin(&mut self, name: &[u8], content: Group<'a>, flow: &mut Flow) -> Result {
        flow.doubt_if(memmem::find(content.0, b"\\shp").is_some());
        let page = match name.get("header".len()) {
            Some(b'f') => Page::First,
            Some(b'l') => Page::Even,
            _ => Page::Usual,
        };
        self.rtf.margins.set(if name.starts_with(b"footer") { Side::Footer } else { Side::Header }, page, content);
        Ok(())
    }

    /// Keeps what a later part of the paragraph needs.
    fn remember(&mut self, name: &[u8], content: Group<'a>, flow: &mut Flow) -> Result {
        let definitions = &self.rtf.definitions;
        match name {
            b"listtext" | b"pntext" => {
                let (text, look) = (definitions.text(content), State::look_of(content, definitions));
                let is_bullet = look.symbol_font().is_some() || text.trim().chars().count() == 1;
                let label = if is_bullet {
                    SymbolFont::bullet(look.symbol_font(), text.trim())
                } else {
                    text.trim().to_owned()
                };
                self.stored_label = Some((label, look));
            }
            b"atnauthor" => self.comment_author = Some(definitions.text(content)),
            b"formfield" => {
                let form = content.groups().find(|inner| inner.number("fftype").is_some()).unwrap_or(content);
                let result =
                    form.number("ffres").map(|result| result as usize).filter(|result| *result != FormValue::UNSET);
                let result = result.unwrap_or(form.number("ffdefres").unwrap_or(0) as usize);
                flow.fields().set_form_value(match form.number("fftype") {
                    Some(1) => Some(FormValue::CheckBox(result != 0)),
                    Some(2) => form.children("ffl").nth(result).map(|entry| FormValue::Choice(definitions.text(entry))),
                    _ => None,
                });
            }
            _ => {}
        }
        Ok(())
    }

    /// Writes what hangs on this point of the paragraph.
    fn insert(&mut self, name: &[u8], content: Group<'a>, flow: &mut Flow) -> Result {
        let look = self.state.look;
        if !flow.keeps(&look)? {
            return Ok(());
        }
        self.open_paragraph(self.lexer, flow)?;
        match name {
            b"footnote" => self.note(content, flow),
            b"annotation" => {
                let aside =
                    self.rtf.notes.comment_here(self.comment_author.take().as_deref(), self.story.surface(), flow);
                self.rtf.story(content, aside, flow)
            }
            b"moMath" => {
                let equation = self.rtf.equation(content, self.state, flow.grounded(self.story.surface()))?;
                flow.push_math(&equation, &look.placing(), self.story.surface())
            }
            _ => flow.aside(Aside::hanging_on(&look, self.story.surface()), |flow| match name {
                b"objdata" => self.rtf.object(content, flow),
                b"pict" => self.rtf.picture(content, flow),
                _ => self.rtf.shape(content, flow),
            }),
        }
    }

    fn note(&mut self, content: Group<'a>, flow: &mut Flow) -> Result {
        let is_endnote = content.number("ftnalt").is_some();
        let kind = if is_endnote { NoteKind::Endnote } else { NoteKind::Footnote };
        let mark = if std::mem::take(&mut self.is_note_numbered) { NoteMark::Counted } else { NoteMark::Typed(None) };
        let aside = self.rtf.notes.cite(kind, mark, &self.state.look, self.story.surface(), flow)?;
        self.rtf.story(content, aside, flow)
    }
}
