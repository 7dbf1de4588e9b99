//! Reads pages in order. Layout compares each with its neighbours, so a few are held at a time.

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use docmoat_layout::page::Title;
use docmoat_layout::{NEIGHBOURS, Typeset};
use docmoat_model::{Drawing, Job, Result, SectionReader, Sink, page, panics};
use docmoat_protocol::{Damage, Framing, LimitationCode, Status, Task};
use docmoat_vision::ocr::Models;
use hayro_syntax::Pdf;
use hayro_syntax::object::Dict;
use rustc_hash::FxHashMap;

use crate::content::{Interpreter, Library};
use crate::extras::{self, Annotations, Structure, outline};
use crate::file::{Page, PageTree};
use crate::layers::Layers;
use crate::proof::{self, Press};
use crate::{drawing, sight};

pub struct Pages<'a> {
    pdf: &'a Pdf,
    tree: &'a PageTree<'a>,
    library: Library<'a>,
    structure: Option<Structure<'a>>,
    models: Models,
    proof_cache: proof::Cache<'a>,
    swatches: sight::Swatches<'a>,
    /// Viewers are asked to draw the fields afresh from their values.
    needs_appearances: bool,
    outline: Vec<outline::Entry>,
    /// The outline's entries, by the page that they lead to.
    titles: FxHashMap<Option<u32>, Vec<Title>>,
    /// The page at hand and its neighbours, each with its number.
    window: VecDeque<(u32, Result<Loaded>)>,
}

/// A page that is ready to be written.
struct Loaded {
    typeset: Typeset,
    verdict: sight::Verdict,
    annotations: Annotations,
}

impl SectionReader for Pages<'_> {
    fn outline(&mut self, _: RangeInclusive<u32>, sink: &mut Sink) -> Result {
        self.outline.iter().try_for_each(|entry| sink.outline(entry.level, &entry.title, entry.page))
    }

    fn write(&mut self, number: u32, sink: &mut Sink) -> Result {
        self.move_window(number, if sink.job.task == Task::Info { 0 } else { NEIGHBOURS });
        let own = self.window.iter().find(|(own, _)| *own == number).ok_or(Damage::MissingPart)?.1.as_ref();
        let status = own.map_or(Status::Failed, |loaded| loaded.verdict.status);
        let takes_ocr = own.is_ok() && !sink.is_counter() && sink.job.wants_ocr(status);
        sink.describe_section(|section| {
            section.size = self.page(number).ok().map(|page| page.frame().1);
            section.status = if takes_ocr { Status::Ocr } else { status };
        });
        let Loaded { typeset, verdict, annotations } = own.map_err(|stop| *stop)?;
        if takes_ocr {
            drawing::read_by_ocr(self.drawable(number)?, &self.models, sink)?;
        } else if status == Status::Failed {
            return Err(Damage::Structure.into());
        } else {
            let others = self.window.iter().filter(|(other, _)| *other != number);
            let neighbours: Vec<_> = others.filter_map(|(_, page)| Some(&page.as_ref().ok()?.typeset)).collect();
            page::write(&typeset.blocks(&neighbours), None, sink)?;
        }
        annotations.write(sink)?;
        for &code in &verdict.limitations {
            let is_beyond_ocr = matches!(code, LimitationCode::ScriptsNotRead | LimitationCode::PartUnreadable);
            sink.limitation_if(code, is_beyond_ocr || !takes_ocr)?;
        }
        if takes_ocr {
            sink.withhold(typeset.concealed_characters());
        }
        Ok(())
    }

    fn draw(&mut self, number: u32, framing: &Framing, _: &mut Sink) -> Result<Drawing> {
        drawing::render(self.drawable(number)?, framing)
    }
}

impl<'a> Pages<'a> {
    pub fn new(pdf: &'a Pdf, catalog: &Dict<'a>, tree: &'a PageTree<'a>, job: &'a Job<'a>) -> Self {
        let outline = outline::read(pdf.xref(), catalog, tree);
        let mut titles = FxHashMap::<_, Vec<_>>::default();
        for entry in &outline {
            titles.entry(entry.page).or_default().push(Title { level: entry.level, text: entry.title.clone() });
        }
        Self {
            pdf,
            tree,
            library: Library::new(job, Layers::new(pdf.xref(), catalog)),
            structure: if job.task == Task::Info { None } else { Structure::of(pdf.xref(), catalog) },
            models: Models::take_from(job),
            proof_cache: proof::Cache::default(),
            swatches: sight::Swatches::new(pdf.xref(), job),
            needs_appearances: catalog.get::<Dict>("AcroForm").and_then(|it| it.get("NeedAppearances")) == Some(true),
            outline,
            titles,
            window: VecDeque::new(),
        }
    }

    fn page(&self, number: u32) -> Result<&'a Page<'a>> {
        Ok(self.tree.pages[number as usize - 1].as_ref().ok_or(Damage::MissingPart)?)
    }

    fn drawable(&self, number: u32) -> Result<&'a hayro_syntax::page::Page<'a>> {
        Ok(self.page(number)?.drawable(self.pdf).ok_or(Damage::MissingPart)?)
    }

    fn move_window(&mut self, number: u32, reach: u32) {
        let first = number.saturating_sub(reach).max(1);
        if self.window.front().is_some_and(|(held, _)| *held > first) {
            self.window.clear();
        }
        self.window.retain(|(held, _)| *held >= first);
        let first_new = self.window.back().map_or(first, |(last, _)| last + 1);
        for next in first_new..=(number + reach).min(self.tree.pages.len() as u32) {
            let loaded = panics::contain(|| self.load(next)).unwrap_or(Err(Damage::Structure.into()));
            self.window.push_back((next, loaded));
        }
    }

    fn load(&mut self, number: u32) -> Result<Loaded> {
        let page = self.page(number)?;
        let mut interpreter = Interpreter::new(page, &mut self.library);
        interpreter.draw(page)?;
        let mut annotations = Annotations::read(page, self.needs_appearances, &mut interpreter)?;
        let Interpreter { mut canvas, parts, .. } = interpreter;
        if let Some(structure) = &mut self.structure {
            // A broken structure costs the page only its tags.
            panics::contain(|| structure.tag(page, &mut canvas));
        }
        let mut press = Press::new(&parts, &mut self.proof_cache, &mut self.library.layers);
        let has_layer = sight::mark(&mut canvas, &mut self.swatches, &mut press);
        annotations.take_glyphs(&mut canvas.page);
        let mut verdict = sight::survey(&mut canvas, has_layer);
        if extras::has_script_triggers(&page.dict) {
            verdict.limitations.push(LimitationCode::ScriptsNotRead);
        }
        canvas.page.titles = self.titles.get(&Some(number)).cloned().unwrap_or_default();
        Ok(Loaded { typeset: Typeset::new(canvas.page), verdict, annotations })
    }
}
