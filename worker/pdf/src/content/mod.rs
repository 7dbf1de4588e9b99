//! Interprets content streams for their text, and for just enough of the rest to judge it.

mod forms;
mod inline_picture;
mod library;
mod marks;
mod operations;
mod path;
mod state;
mod text;

use std::borrow::Cow;
use std::rc::Rc;

use docmoat_layout::geometry::Matrix;
use docmoat_model::Result;
use hayro_syntax::object::Object;
use smallvec::SmallVec;

pub use self::library::Library;
use self::library::Resources;
use self::marks::Marks;
use self::operations::Notes;
use self::path::Path;
use self::state::{Space, State};
use super::canvas::{Canvas, Step};
use super::file::objects::{items, resolve};
use super::file::{Page, stream};
use super::lexer::{Lexer, Token};
use super::proof::Part;

/// Saved states beyond this many are only counted.
const MOST_SAVED: usize = 4096;
/// The longest real list of operands is a `TJ` array that holds a whole page.
const MOST_OPERANDS: usize = 1 << 20;
/// Writers slip now and then. More unknown operators than this mean that the content is garbled.
const MOST_UNKNOWN_OPERATORS: usize = 64;

pub struct Interpreter<'a, 'l> {
    pub canvas: Canvas,
    /// What was drawn, for proofs to draw again.
    pub parts: Vec<Part<'a>>,
    pub library: &'l mut Library<'a>,
    pub page_matrix: Matrix,
    page_resources: Rc<Resources<'a>>,
    state: State,
    text_matrix: Matrix,
    line_matrix: Matrix,
    is_text_clip: bool,
    path: Path,
    marks: Marks,
    notes: Notes,
    open_forms: Vec<usize>,
    repeated_bytes: u64,
    unknown_operators: usize,
    /// How many of the latest glyphs had width and no characters.
    mute_glyphs: usize,
    scratch: Vec<u8>,
}

/// What one content stream has opened, and may not close on behalf of the stream that draws it.
struct Scope {
    saved: Vec<State>,
    overflow: usize,
    mark_depth: usize,
}

impl<'a, 'l> Interpreter<'a, 'l> {
    pub fn new(page: &Page<'a>, library: &'l mut Library<'a>) -> Self {
        library.trim();
        let mut canvas = Canvas::default();
        let page_matrix;
        (page_matrix, [canvas.page.width, canvas.page.height]) = page.frame();
        Self {
            state: State::new(page_matrix, canvas.bounds()),
            canvas,
            parts: Vec::new(),
            page_matrix,
            page_resources: library.resources(page.provider()),
            library,
            text_matrix: Matrix::IDENTITY,
            line_matrix: Matrix::IDENTITY,
            is_text_clip: false,
            path: Path::default(),
            marks: Marks::default(),
            notes: Notes::default(),
            open_forms: Vec::new(),
            repeated_bytes: 0,
            unknown_operators: 0,
            mute_glyphs: 0,
            scratch: Vec::new(),
        }
    }

    pub fn draw(&mut self, page: &Page<'a>) -> Result {
        let mut content = Cow::default();
        for part in items(&page.dict, "Contents") {
            match resolve(self.library.layers.xref, part) {
                Some(Object::Stream(part)) => {
                    let decoded = stream::decode(&part, self.library.job)?;
                    self.canvas.is_damaged |= !decoded.is_whole;
                    if <[u8]>::is_empty(&content) {
                        content = decoded.bytes;
                    } else {
                        content.to_mut().push(b'\n');
                        content.to_mut().extend_from_slice(&decoded.bytes);
                    }
                }
                Some(Object::Null(_)) => {}
                _ => self.canvas.is_damaged = true,
            }
        }
        // Room for a page of text at once, which spares copying it as it grows.
        self.canvas.page.glyphs.reserve((content.len() / 3).min(8192));
        self.run(&content, &Rc::clone(&self.page_resources))?;
        self.canvas.is_damaged |= self.unknown_operators > MOST_UNKNOWN_OPERATORS;
        let provider = page.provider().clone();
        self.parts.push(Part { content, provider, matrix: self.page_matrix, bounds: None, opacity: 1.0 });
        Ok(())
    }

    fn run(&mut self, content: &[u8], resources: &Rc<Resources<'a>>) -> Result {
        let mut scope = Scope { saved: Vec::new(), overflow: 0, mark_depth: self.marks.depth() };
        let (mut lexer, mut operands) = (Lexer::new(content), Vec::with_capacity(32));
        let is_page = self.parts.is_empty() && self.open_forms.is_empty();
        while let Some(token) = lexer.next() {
            match token {
                Token::Word(b"true" | b"false" | b"null") => {}
                // Some writers set the spacing in the middle of an array of strings.
                Token::Word(b"Tc" | b"Tw") if operands.first() == Some(&Token::Open) && operands.len() > 1 => {
                    operands.pop();
                }
                Token::Word(operator) => {
                    if operator != b"BI" {
                        self.operate(operator, &operands, resources, &mut scope)?;
                    } else if let Some(is_opaque) = inline_picture::skip(&mut lexer, resources) {
                        self.picture(is_opaque, None);
                    } else {
                        lexer.is_cut = true;
                        break;
                    }
                    if is_page {
                        self.note(operator, content.len() - lexer.rest().len());
                    }
                    operands.clear();
                }
                _ if operands.len() == MOST_OPERANDS => self.canvas.is_damaged = true,
                _ => operands.push(token),
            }
        }
        self.canvas.is_damaged |= lexer.is_cut;
        // A path that is never painted ends with its stream.
        self.path.clear();
        while self.marks.depth() > scope.mark_depth {
            self.end_mark();
        }
        Ok(())
    }

    #[inline]
    fn operate(
        &mut self,
        operator: &[u8],
        operands: &[Token],
        resources: &Rc<Resources<'a>>,
        scope: &mut Scope,
    ) -> Result {
        let (state, name) = (&mut self.state, || operands.last().and_then(Token::name));
        let set = |field: &mut f64| *field = numbers(operands).map_or(*field, |[value]| value);
        match operator {
            b"Tj" | b"TJ" => self.show(operands)?,
            b"'" | b"\"" => {
                if let [Token::Number(word), Token::Number(letter), _] = *operands {
                    state.text.word_spacing = word;
                    state.text.letter_spacing = letter;
                }
                self.next_line(0.0, -self.state.text.leading);
                self.show(&operands[operands.len().saturating_sub(1)..])?;
            }
            b"Td" | b"TD" if let Some([x, y]) = numbers(operands) => {
                if operator == b"TD" {
                    state.text.leading = -y;
                }
                self.next_line(x, y);
            }
            b"T*" => self.next_line(0.0, -self.state.text.leading),
            b"Tm" if let Some(matrix) = numbers(operands) => [self.text_matrix, self.line_matrix] = [Matrix(matrix); 2],
            b"BT" => [self.text_matrix, self.line_matrix] = [Matrix::IDENTITY; 2],
            b"ET" if std::mem::take(&mut self.is_text_clip) => self.clip(self.state.clip, false, &[]),
            b"Tf" if let [.., Token::Name(font), Token::Number(size)] = *operands => {
                let own = self.library.font(resources, font)?;
                state.text.font = if own.is_some() { own } else { self.library.font(&self.page_resources, font)? };
                state.text.size = size;
            }
            b"Tc" => set(&mut state.text.letter_spacing),
            b"Tw" => set(&mut state.text.word_spacing),
            b"TL" => set(&mut state.text.leading),
            b"Ts" => set(&mut state.text.rise),
            b"Tz" if let Some([percent]) = numbers(operands) => state.text.stretch = percent / 100.0,
            b"Tr" if let Some([mode @ 0.0..=7.0]) = numbers(operands) => state.text.mode = mode as u8,

            b"q" if scope.saved.len() < MOST_SAVED => scope.saved.push(*state),
            b"q" => scope.overflow += 1,
            b"Q" if scope.overflow > 0 => scope.overflow -= 1,
            b"Q" if let Some(saved) = scope.saved.pop() => *state = saved,
            b"cm" if let Some(matrix) = numbers(operands) => state.matrix = Matrix(matrix).then(state.matrix),
            b"w" => set(&mut state.line_width),
            b"d" => state.is_dashed = operands.get(1) != Some(&Token::Close),
            b"gs" if let Some(name) = name() => {
                state.apply(&self.library.change(resources, name)?);
            }

            b"g" | b"rg" | b"k" => state.fill.set(Space::Process, &components(operands)),
            b"G" | b"RG" | b"K" => state.stroke.set(Space::Process, &components(operands)),
            b"sc" | b"scn" => {
                state.fill.set(state.fill.space, &components(operands));
                if let Some(name) = name() {
                    self.canvas.has_rich_patterns |= self.library.is_rich_pattern(resources, name)?;
                }
            }
            b"SC" | b"SCN" => state.stroke.set(state.stroke.space, &components(operands)),
            b"cs" if let Some(name) = name() => state.fill.set(resources.space(name), &[]),
            b"CS" if let Some(name) = name() => state.stroke.set(resources.space(name), &[]),

            b"m" if let Some([x, y]) = numbers(operands) => self.path.add(Step::Move, state.matrix.apply(x, y)),
            b"l" if let Some([x, y]) = numbers(operands) => self.path.add(Step::Line, state.matrix.apply(x, y)),
            b"c" | b"v" | b"y" => {
                for (after, [x, y]) in (0..operands.len() / 2).rev().zip(operands.chunks_exact(2).filter_map(numbers)) {
                    self.path.add(if after == 0 { Step::Curve } else { Step::Control }, state.matrix.apply(x, y));
                }
            }
            b"re" if let Some(rectangle) = numbers(operands) => self.rectangle(rectangle),
            b"h" => self.path.close(),
            b"W" | b"W*" => self.path.is_clip = true,
            b"n" => self.finish_path(false, false),
            b"f" | b"F" | b"f*" => self.finish_path(true, false),
            b"S" => self.finish_path(false, true),
            b"B" | b"B*" => self.finish_path(true, true),
            b"s" | b"b" | b"b*" => {
                self.path.close();
                self.finish_path(operator != b"s", true);
            }
            b"sh" => self.shading(),
            b"Do" if let Some(name) = name() => self.external(name, resources)?,

            b"BMC" | b"BDC" => self.begin_mark(operands, resources),
            b"EMC" if self.marks.depth() > scope.mark_depth => self.end_mark(),
            b"Q" | b"ET" | b"EMC" | b"J" | b"j" | b"M" | b"i" | b"ri" | b"MP" | b"DP" | b"BX" | b"EX" => {}
            _ => {
                self.unknown_operators += 1;
                self.canvas.is_damaged |= operands.iter().any(|operand| operand.string(&mut self.scratch).is_some());
            }
        }
        Ok(())
    }
}

/// The last `N` operands, if they are numbers.
#[inline]
fn numbers<const N: usize>(operands: &[Token]) -> Option<[f64; N]> {
    let mut values = [0.0; N];
    for (value, operand) in values.iter_mut().zip(operands.last_chunk::<N>()?) {
        *value = operand.number()?;
    }
    Some(values)
}

fn components(operands: &[Token]) -> SmallVec<[f32; 4]> {
    operands.iter().filter_map(|operand| Some(operand.number()? as f32)).collect()
}
