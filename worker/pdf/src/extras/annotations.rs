//! What lies on top of a page: links, comments, stamps and form fields.

use std::ops::Range;

use docmoat_layout::geometry::{Matrix, around};
use docmoat_layout::page::{self, Bounds, GraphicKind, LinkArea, Traits};
use docmoat_model::{Result, Sink};
use docmoat_protocol::{Anchor, BlockKind, LimitationCode, Style};
use hayro_syntax::object::{self, Dict, Name, Object, Stream};
use hayro_syntax::xref::XRef;
use rustc_hash::FxHashSet;

use super::fields::Field;
use super::{is_script, shown};
use crate::canvas::{Paint, PaintKind, overlap};
use crate::content::Interpreter;
use crate::file::Page;
use crate::file::objects::{decode_text, follow, identity, is_named, items, resolve, text};
use crate::layers::Layers;

/// The flags `Hidden` and `NoView`.
const UNSEEN: u32 = 1 << 1 | 1 << 5;

/// A comment or a filled field.
struct Note {
    kind: BlockKind,
    label: String,
    text: String,
    bounds: Bounds,
    is_concealed: bool,
    /// The glyphs that show its text on the canvas, for as long as they are there.
    glyphs: Range<usize>,
    /// They are only a sample of how a viewer would set the text.
    is_sampled: bool,
    /// What it shows in place of its text, in stretches with whether each is concealed.
    shown: Option<Vec<(String, bool)>>,
    is_tick_box: bool,
}

#[derive(Default)]
pub struct Annotations {
    notes: Vec<Note>,
    limitations: Vec<LimitationCode>,
    pub has_files: bool,
    /// Viewers are asked to draw the fields afresh from their values.
    needs_appearances: bool,
}

/// One annotation, placed on its page.
struct Annotation<'a> {
    dict: Dict<'a>,
    rectangle: [f64; 4],
    bounds: Bounds,
    is_shown: bool,
}

impl Annotations {
    /// Also gives `interpreter`'s canvas the links, and whatever the annotations draw.
    pub fn read<'a>(page: &Page<'a>, needs_appearances: bool, interpreter: &mut Interpreter<'a, '_>) -> Result<Self> {
        let (mut all, mut seen) = (Self { needs_appearances, ..Self::default() }, FxHashSet::default());
        let xref = interpreter.library.layers.xref;
        let dicts = items(&page.dict, "Annots").filter_map(|item| resolve(xref, item)?.into_dict());
        for dict in dicts.filter(|dict| seen.insert(identity(dict))) {
            let rectangle = dict.get("Rect").unwrap_or_default();
            // Viewers place a mark on words by its quadrilaterals, whatever its rectangle says.
            let marked = if is_named(&dict, "Subtype", "Link") {
                None
            } else {
                quadrilaterals(&dict, interpreter.page_matrix).reduce(Bounds::union)
            };
            let bounds = marked.unwrap_or_else(|| interpreter.page_matrix.bounds(rectangle));
            let is_shown = is_shown(&dict, bounds, interpreter.canvas.bounds(), &mut interpreter.library.layers);
            all.add(&Annotation { dict, rectangle, bounds, is_shown }, xref, interpreter)?;
        }
        Ok(all)
    }

    /// Judges each note by its glyphs, once the concealed ones are marked, and takes them off the page.
    /// The page gets the fields' values in their stead.
    pub fn take_glyphs(&mut self, page: &mut page::Page) {
        let mut is_taken = Vec::new();
        for note in self.notes.iter_mut().filter(|note| !note.glyphs.is_empty()) {
            let glyphs = &page.glyphs[note.glyphs.clone()];
            if note.is_sampled {
                note.is_concealed |= glyphs.iter().all(|glyph| glyph.is_concealed());
            } else {
                note.shown = shown::differing(page, glyphs, &note.text);
            }
            is_taken.resize(note.glyphs.start, false);
            is_taken.resize(note.glyphs.end, true);
        }
        if !is_taken.is_empty() {
            let mut is_taken = is_taken.into_iter();
            page.glyphs.retain(|_| is_taken.next() != Some(true));
        }
        for note in self.notes.iter().filter(|note| note.kind == BlockKind::Field) {
            let value: String =
                note.stretches().filter(|(_, is_concealed)| !is_concealed).map(|(text, _)| text).collect();
            let Note { bounds, is_tick_box, .. } = *note;
            if !value.trim().is_empty() {
                page.fields.push(page::Field { bounds, name: note.label.clone(), value, is_tick_box });
            }
        }
        // Comments follow the fields, and both go down the page.
        let place =
            |note: &Note| (note.kind == BlockKind::Comment, note.bounds.center_y() as i32 / 6, note.bounds.left as i32);
        self.notes.sort_by_key(place);
    }

    fn add<'a>(
        &mut self,
        annotation: &Annotation<'a>,
        xref: &'a XRef,
        interpreter: &mut Interpreter<'a, '_>,
    ) -> Result {
        let Annotation { dict, bounds, is_shown, .. } = annotation;
        let action = follow(xref, dict, "A");
        if action.as_ref().is_some_and(is_script) || super::has_script_triggers(dict) {
            self.limitations.push(LimitationCode::ScriptsNotRead);
        }
        let subtype = dict.get::<Name>("Subtype");
        match subtype.as_deref().unwrap_or_default() {
            b"Link" => {
                if let Some(address) = action.and_then(|action| action.get::<object::String>("URI"))
                    && *is_shown
                {
                    interpreter.library.job.expand(address.len() as u64)?;
                    let target = String::from_utf8(address.to_vec()).unwrap_or_else(|_| decode_text(&address));
                    interpreter.canvas.page.links.push(LinkArea { bounds: *bounds, target });
                }
                return draw_as_cover(annotation, interpreter);
            }
            b"Popup" => return Ok(()),
            b"Widget" => return self.add_field(annotation, xref, interpreter),
            b"FileAttachment" => {
                self.has_files = true;
                self.limitations.extend(is_shown.then_some(LimitationCode::AttachmentsNotRead));
            }
            b"Sound" | b"Movie" | b"Screen" | b"3D" | b"RichMedia" => {
                self.limitations.push(LimitationCode::ObjectsNotRead)
            }
            b"StrikeOut" if *is_shown => strike(annotation, interpreter),
            // These have an icon or a tint.
            b"Text" | b"Highlight" | b"Underline" | b"Squiggly" | b"StrikeOut" | b"Caret" | b"Redact" => {}
            // A dimension line may show its comment, which is given once.
            b"Line" if text(dict, "Contents").is_some_and(|comment| !comment.trim().is_empty()) => {}
            b"FreeText" if let Some(comment) = text(dict, "Contents").filter(|it| !it.trim().is_empty()) => {
                let mut note = Note::new(BlockKind::Comment, text(dict, "T").unwrap_or_default(), comment, annotation);
                if appearance(dict).is_some() {
                    note.draw(annotation, interpreter)?;
                } else {
                    note.sample(Some(dict), dict.get("C"), interpreter)?;
                }
                return self.keep(note, interpreter);
            }
            _ => {
                draw(annotation, interpreter)?;
                return self.add_comment(annotation, interpreter);
            }
        }
        draw_as_cover(annotation, interpreter)?;
        self.add_comment(annotation, interpreter)
    }

    fn add_comment(&mut self, annotation: &Annotation, interpreter: &Interpreter) -> Result {
        let dict = &annotation.dict;
        let Some(comment) = text(dict, "Contents") else { return Ok(()) };
        let note = Note::new(BlockKind::Comment, text(dict, "T").unwrap_or_default(), comment, annotation);
        self.keep(note, interpreter)
    }

    fn add_field<'a>(
        &mut self,
        widget: &Annotation<'a>,
        xref: &'a XRef,
        interpreter: &mut Interpreter<'a, '_>,
    ) -> Result {
        let field = Field::of(&widget.dict, xref);
        match field.value(interpreter.library.job)? {
            Some(value) => {
                let mut note = Note::new(BlockKind::Field, field.name(), value, widget);
                note.is_concealed |= widget.bounds.area() == 0.0;
                note.is_tick_box = field.is_tick_box();
                if note.is_tick_box {
                    draw_as_cover(widget, interpreter)?;
                } else if self.needs_appearances || appearance(&widget.dict).is_none() {
                    let background = widget.dict.get::<Dict>("MK").and_then(|looks| looks.get("BG"));
                    note.sample(field.holder("DA"), background, interpreter)?;
                } else {
                    note.draw(widget, interpreter)?;
                }
                self.keep(note, interpreter)
            }
            None => add_empty_field(&field, widget, interpreter),
        }
    }

    fn keep(&mut self, note: Note, interpreter: &Interpreter) -> Result {
        // Any number of annotations can share one long string.
        interpreter.library.job.expand((note.text.len() + note.label.len()) as u64)?;
        self.notes.push(note);
        Ok(())
    }

    /// Layout has put the values that show in their places, unless the page `takes_ocr`.
    pub fn write(&self, takes_ocr: bool, sink: &mut Sink) -> Result {
        let mut draft = sink.draft();
        for note in &self.notes {
            draft.begin(note.kind, Anchor::Section).label(&note.label).bbox(note.bounds.into());
            let is_placed = note.kind == BlockKind::Field && !takes_ocr;
            for (text, concealed) in note.stretches().filter(|(_, is_concealed)| *is_concealed || !is_placed) {
                draft.push_styled(text, Style { concealed, ..Style::default() });
            }
            sink.emit(&mut draft)?;
        }
        self.limitations.iter().try_for_each(|code| sink.limitation(*code))
    }
}

impl Note {
    fn new(kind: BlockKind, label: String, text: String, annotation: &Annotation) -> Self {
        let (bounds, is_concealed) = (annotation.bounds, !annotation.is_shown);
        Self {
            kind,
            label,
            text,
            bounds,
            is_concealed,
            glyphs: 0..0,
            is_sampled: false,
            shown: None,
            is_tick_box: false,
        }
    }

    /// Its text, in stretches with whether each is concealed.
    fn stretches(&self) -> impl Iterator<Item = (&str, bool)> {
        let shown = self.shown.iter().flatten().map(|(text, is_concealed)| (text.as_str(), *is_concealed));
        shown.chain(self.shown.is_none().then_some((self.text.as_str(), self.is_concealed)))
    }

    /// Draws the appearance that is to show the note's text. One that paints nothing shows none.
    fn draw<'a>(&mut self, annotation: &Annotation<'a>, interpreter: &mut Interpreter<'a, '_>) -> Result {
        if self.is_concealed {
            return Ok(());
        }
        let canvas = &interpreter.canvas;
        let (start, graphics) = (canvas.page.glyphs.len(), canvas.page.graphics.len());
        draw(annotation, interpreter)?;
        // Pictures and outlines may spell the text.
        let is_art = |graphic: page::Graphic| matches!(graphic.kind, GraphicKind::Art | GraphicKind::Picture);
        let has_art = interpreter.canvas.page.graphics.drain(graphics..).any(is_art);
        self.claim(start, &mut interpreter.canvas.page);
        self.is_concealed = self.glyphs.is_empty() && !has_art;
        Ok(())
    }

    /// Sets a sample in the default appearance that `styled` has.
    fn sample(&mut self, styled: Option<&Dict>, background: Option<Vec<f32>>, interpreter: &mut Interpreter) -> Result {
        let style = styled.and_then(|dict| dict.get::<object::String>("DA"));
        let (Some(style), false) = (style, self.is_concealed) else { return Ok(()) };
        let start = interpreter.canvas.page.glyphs.len();
        interpreter.library.job.expand(style.len() as u64)?;
        interpreter.sample(&style, &background.unwrap_or_default(), self.bounds)?;
        self.is_sampled = true;
        self.claim(start, &mut interpreter.canvas.page);
        Ok(())
    }

    fn claim(&mut self, start: usize, page: &mut page::Page) {
        self.glyphs = start..page.glyphs.len();
        // The author's structure need not cover them.
        page.glyphs.iter_mut().skip(start).for_each(|glyph| glyph.traits = glyph.traits.with(Traits::ARTIFACT, true));
    }
}

/// Whether a viewer shows an annotation that has these `bounds` on its `page`.
pub(super) fn is_shown<'a>(annotation: &Dict<'a>, bounds: Bounds, page: Bounds, layers: &mut Layers<'a>) -> bool {
    annotation.get::<u32>("F").unwrap_or(0) & UNSEEN == 0 && bounds.touches(page) && !layers.hides(annotation)
}

fn add_empty_field<'a>(field: &Field, widget: &Annotation<'a>, interpreter: &mut Interpreter<'a, '_>) -> Result {
    let (glyphs, graphics) = (interpreter.canvas.page.glyphs.len(), interpreter.canvas.page.graphics.len());
    let is_tick_box = field.is_tick_box();
    if widget.is_shown && !is_tick_box && !field.is_password() {
        // A button's caption, a signature or a value that only the appearance has is part of the page.
        draw(widget, interpreter)?;
    } else {
        draw_as_cover(widget, interpreter)?;
    }
    let page = &mut interpreter.canvas.page;
    if widget.is_shown && widget.bounds.area() > 0.0 && (is_tick_box || field.is_blank()) && page.glyphs.len() == glyphs
    {
        // Its frame is no table's.
        page.graphics
            .extract_if(graphics.., |it| matches!(it.kind, GraphicKind::Rule | GraphicKind::Fill(_)))
            .for_each(drop);
        page.fields.push(page::Field { bounds: widget.bounds, name: String::new(), value: String::new(), is_tick_box });
    }
    Ok(())
}

fn appearance<'a>(annotation: &Dict<'a>) -> Option<Stream<'a>> {
    match annotation.get::<Dict>("AP")?.get::<Object>("N")? {
        Object::Dict(states) => states.get(annotation.get::<Name>("AS")?),
        other => other.into_stream(),
    }
}

/// Draws an appearance that is no part of the page's text, for what it may hide.
fn draw_as_cover<'a>(annotation: &Annotation<'a>, interpreter: &mut Interpreter<'a, '_>) -> Result {
    let page = &interpreter.canvas.page;
    let (glyphs, graphics, paints) = (page.glyphs.len(), page.graphics.len(), interpreter.canvas.paints.len());
    let was_damaged = interpreter.canvas.is_damaged;
    if annotation.is_shown {
        draw(annotation, interpreter)?;
    }
    let canvas = &mut interpreter.canvas;
    canvas.drop_glyphs_from(glyphs);
    canvas.page.graphics.truncate(graphics);
    canvas.is_damaged = was_damaged;
    // An icon is not a picture that goes unread.
    canvas.paints[paints..]
        .iter_mut()
        .filter(|it| it.kind == PaintKind::Picture)
        .for_each(|it| it.kind = PaintKind::Fill);
    Ok(())
}

fn draw<'a>(annotation: &Annotation<'a>, interpreter: &mut Interpreter<'a, '_>) -> Result {
    let Annotation { dict, rectangle, bounds, is_shown } = annotation;
    let opacity = dict.get("CA").unwrap_or(1.0);
    if let Some(appearance) = appearance(dict) {
        return interpreter.appearance(&appearance, *rectangle, opacity, *is_shown);
    }
    // Viewers fill a square that comes without an appearance.
    let is_filled = is_named(dict, "Subtype", "Square") && items(dict, "IC").next().is_some();
    if let Some(bounds) = overlap(*bounds, interpreter.canvas.bounds())
        && is_filled
        && *is_shown
    {
        interpreter.canvas.paint(Paint { is_cover: opacity >= 1.0, opacity, ..Paint::unknown(bounds) });
    }
    Ok(())
}

fn quadrilaterals(annotation: &Dict, matrix: Matrix) -> impl Iterator<Item = Bounds> + use<> {
    let numbers = annotation.get::<Vec<f64>>("QuadPoints").unwrap_or_default();
    (0..numbers.len() / 8)
        .map(move |index| around(numbers[8 * index..][..8].as_chunks().0.iter().map(|[x, y]| matrix.apply(*x, *y))))
}

/// Draws the lines of a strike-out, so that layout finds the struck words as it does any others.
fn strike(annotation: &Annotation, interpreter: &mut Interpreter) {
    for words in quadrilaterals(&annotation.dict, interpreter.page_matrix) {
        let middle = words.center_y();
        interpreter.canvas.graphic(GraphicKind::Rule, Bounds { top: middle - 0.4, bottom: middle + 0.4, ..words });
    }
}
