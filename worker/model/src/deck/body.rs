//! The text of a shape or a cell. It is held whole, since where its first line falls depends on its last.

use std::borrow::Cow;

use super::bullets::{Bullet, Bullets};
use crate::Result;
use crate::math::Math;
use crate::prose::{Flow, Role};
use crate::scene::{Frame, ParagraphFormat, Part, Site, Typesetter};
use crate::style::{Size, Surface, TextStyle};

/// The size of text on a slide that states none.
pub const USUAL_POINTS: f32 = 18.0;

#[derive(Default)]
pub struct Body<'t> {
    pub frame: Frame,
    pub paragraphs: Vec<Paragraph<'t>>,
}

pub struct Paragraph<'t> {
    pub format: ParagraphFormat,
    pub bullet: Bullet,
    pub depth: usize,
    pub runs: Vec<Run<'t>>,
}

#[derive(Default)]
pub struct Run<'t> {
    pub text: Cow<'t, str>,
    pub style: TextStyle,
    pub link: Option<&'t str>,
    /// The equation that its text stands for.
    pub math: Option<Box<Math>>,
    /// Whether its characters are drawn as they are, whatever the font.
    pub is_sign: bool,
    /// In points, as is the rise.
    pub tracking: f32,
    pub rise: f32,
}

impl Body<'_> {
    fn set(&self, typesetter: &mut Typesetter) {
        for paragraph in &self.paragraphs {
            typesetter.paragraph(paragraph.format);
            for run in &paragraph.runs {
                let points =
                    if let Some(Size::Points(points)) = run.style.size { points } else { paragraph.format.points };
                typesetter.spaced_run(&run.text, points, run.tracking, run.rise);
            }
        }
    }

    /// The least height that a shape of this width needs to hold it.
    pub fn height(&self, width: f32) -> f32 {
        let mut typesetter = Typesetter::new(self.frame.text_box([width, 0.0]));
        self.set(&mut typesetter);
        typesetter.finish().1[0] + self.frame.insets[1] + self.frame.insets[3]
    }

    pub fn write(&self, role: Role, site: &Site, flow: &mut Flow) -> Result {
        let parts = site.settle(&self.frame, |typesetter| self.set(typesetter));
        let (mut by_run, mut bullets) = (parts.chunk_by(|one, next| one.run == next.run), Bullets::default());
        for paragraph in &self.paragraphs {
            let mut first = None;
            for (run, parts) in paragraph.runs.iter().filter(|run| !run.text.is_empty()).zip(&mut by_run) {
                let is_concealed =
                    |part: &Part| part.surface.judge(&run.text[part.bytes.clone()], &run.style).concealed;
                if let Some(math) = &run.math
                    && !parts.iter().any(is_concealed)
                {
                    first.get_or_insert(parts[0].surface);
                    flow.push_math(math, &run.style, parts[0].surface)?;
                    continue;
                }
                for alike in parts.chunk_by(|one, next| is_concealed(one) == is_concealed(next)) {
                    let (text, surface) =
                        (&run.text[alike[0].bytes.start..alike[alike.len() - 1].bytes.end], alike[0].surface);
                    first.get_or_insert(surface);
                    let push = if run.is_sign { Flow::push_sign } else { Flow::push };
                    push(flow, text, &run.style, surface, run.link)?;
                }
            }
            let surface = first.unwrap_or(Surface::PANE);
            bullets.end_paragraph(role, paragraph.bullet, paragraph.depth, surface, flow)?;
        }
        Ok(())
    }
}
