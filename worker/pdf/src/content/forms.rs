//! Draws form XObjects and the appearances of annotations.

use std::rc::Rc;

use docmoat_layout::geometry::Matrix;
use docmoat_layout::page::Bounds;
use docmoat_model::Result;
use docmoat_protocol::Limit;
use hayro_syntax::object::Stream;

use super::Interpreter;
use super::library::{External, Form, Resources};
use super::state::State;
use crate::lexer::Token;
use crate::proof::Part;

/// Forms nest on the stack, so no setting allows more than this.
const MOST_DEPTH: u32 = 256;
/// What drawing a form again costs besides its content, as bytes of expansion.
const REPEAT_OVERHEAD: u64 = 64;
/// One page's repeats may take this share of the expansion limit, or else this many bytes.
/// Forms that each draw the next one twice are thus refused in good time.
const REPEATS_PER_PAGE: (u64, u64) = (16, 32 << 20);

impl<'a> Interpreter<'a, '_> {
    pub(super) fn external(&mut self, name: &[u8], resources: &Rc<Resources<'a>>) -> Result {
        let mut found = self.library.external(resources, name)?;
        if found.is_none() {
            found = self.library.external(&self.page_resources, name)?;
        }
        match found {
            Some((External::Form(form), is_repeat)) => {
                let (job, cost) = (self.library.job, form.content.len() as u64 + REPEAT_OVERHEAD);
                if is_repeat {
                    job.expand(cost)?;
                }
                self.repeated_bytes += if is_repeat { cost } else { REPEAT_OVERHEAD };
                if self.repeated_bytes > (job.limits.expansion_bytes / REPEATS_PER_PAGE.0).max(REPEATS_PER_PAGE.1) {
                    return Err(Limit::Expansion.into());
                }
                self.form(&form, resources)?;
            }
            Some((External::Picture { is_opaque, reference }, _)) => self.picture(is_opaque, Some(reference)),
            Some((External::Nothing, _)) => {}
            None => self.canvas.is_damaged = true,
        }
        Ok(())
    }

    fn form(&mut self, form: &Form<'a>, outer: &Rc<Resources<'a>>) -> Result {
        // Viewers draw a form that contains itself once.
        if self.open_forms.contains(&form.identity) {
            return Ok(());
        } else if self.open_forms.len() as u32 >= self.library.job.limits.depth.min(MOST_DEPTH) {
            return Err(Limit::Depth.into());
        }
        let before = (self.state, self.marks.current, self.text_matrix, self.line_matrix);
        self.canvas.is_damaged |= !form.is_whole;
        self.marks.current.is_off |= form.is_off;
        self.state.matrix = form.matrix.then(self.state.matrix);
        if let Some(bounds) = form.bounds {
            self.clip(self.state.matrix.bounds(bounds), self.state.matrix.is_upright(), &[]);
        }
        if form.is_group {
            self.state.enter_group();
        }
        self.open_forms.push(form.identity);
        self.run(&form.content, form.resources.as_ref().unwrap_or(outer))?;
        self.open_forms.pop();
        (self.state, self.marks.current, self.text_matrix, self.line_matrix) = before;
        Ok(())
    }

    /// Draws an annotation's appearance, fitted to `rectangle`. One that is not shown yields concealed text.
    pub fn appearance(&mut self, stream: &Stream<'a>, rectangle: [f64; 4], opacity: f32, is_shown: bool) -> Result {
        let form = Form { is_group: true, ..self.library.form(stream)? };
        let own = form.matrix.bounds(form.bounds.unwrap_or(rectangle));
        let target = Matrix::IDENTITY.bounds(rectangle);
        let scale = [target.width() / own.width(), target.height() / own.height()];
        let [x_scale, y_scale] = scale.map(|scale| if scale.is_finite() { f64::from(scale) } else { 1.0 });
        let fit = Matrix([x_scale, 0.0, 0.0, y_scale, target.left.into(), target.top.into()]);
        self.state =
            State::new(fit.moved((-own.left).into(), (-own.top).into()).then(self.page_matrix), self.canvas.bounds());
        self.state.fill.opacity = opacity;
        self.marks.current.is_off = !is_shown;
        self.form(&form, &Rc::clone(&self.page_resources))?;
        if is_shown && !form.is_off {
            let provider = if form.resources.is_some() { stream.dict() } else { &self.parts[0].provider }.clone();
            let matrix = form.matrix.then(self.state.matrix);
            self.parts.push(Part { content: form.content, provider, matrix, bounds: form.bounds, opacity });
        }
        Ok(())
    }

    /// Sets a few letters within `bounds` as a viewer would set a value that comes without an appearance.
    /// `style` is the default appearance string, and `background` the components of the colour behind it.
    pub fn sample(&mut self, style: &[u8], background: &[f32], bounds: Bounds) -> Result {
        /// In points, for a size that is left to the viewer.
        const AUTOMATIC_SIZE: f64 = 10.0;
        let (was_damaged, graphics) = (self.canvas.is_damaged, self.canvas.page.graphics.len());
        self.state = State::new(Matrix::IDENTITY, self.canvas.bounds());
        self.marks.current.is_off = false;
        if !background.is_empty() {
            self.state.fill.set(self.state.fill.space, background);
            self.rectangle([bounds.left, bounds.top, bounds.width(), bounds.height()].map(f64::from));
            self.finish_path(true, false);
            self.state.fill.set(self.state.fill.space, &[]);
        }
        self.state.text.size = 0.0;
        self.run(style, &Rc::clone(&self.page_resources))?;
        if self.state.text.size == 0.0 {
            self.state.text.size = AUTOMATIC_SIZE;
        }
        self.state.text.font = None;
        let baseline = f64::from(bounds.center_y()) + self.state.text.size / 4.0;
        self.text_matrix = Matrix([1.0, 0.0, 0.0, -1.0, f64::from(bounds.left) + 2.0, baseline]);
        self.show(&[Token::Plain(b"xx")])?;
        self.canvas.is_damaged = was_damaged;
        self.canvas.page.graphics.truncate(graphics);
        Ok(())
    }
}
