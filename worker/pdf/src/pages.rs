//! Reads pages in order. Layout compares each with its neighbours, so a few are held at a time.

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use docmoat_layout::page::Title;
use docmoat_layout::{Hierarchy, Leaf, REACH, Typeset};
use docmoat_model::{Drawing, Job, Outbox, Result, SectionReader, Sink, Stop, page, panics};
use docmoat_protocol::{Damage, Framing, LimitationCode, Ocr, Status, Task};
use docmoat_vision::ocr::Models;
use hayro_syntax::Pdf;
use hayro_syntax::object::Dict;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::content::{Interpreter, Library};
use crate::extras::{self, Annotations, Files, PageLabels, Structure, outline};
use crate::file::{Page, PageTree};
use crate::layers::Layers;
use crate::proof::{self, Press};
use crate::scans::{self, Scanner};
use crate::{drawing, sight, xfa};

pub struct Pages<'a> {
    pdf: &'a Pdf,
    tree: &'a PageTree<'a>,
    library: Library<'a>,
    structure: Option<Structure<'a>>,
    labels: PageLabels<'a>,
    models: Models,
    takes_ocr: bool,
    proof_cache: proof::Cache<'a>,
    swatches: sight::Swatches<'a>,
    /// Viewers are asked to draw the fields afresh from their values.
    needs_appearances: bool,
    outline: Vec<outline::Entry>,
    /// The outline's entries, by the page that they lead to.
    titles: FxHashMap<Option<u32>, Vec<Title>>,
    /// The page at hand and its neighbours, each with its number.
    window: VecDeque<(u32, Result<Loaded>)>,
    /// From the first heading that needs it.
    hierarchy: Option<Hierarchy>,
    /// The pages that were loaded for it and are yet to be read, each with the bytes that it expanded to.
    sampled: FxHashMap<u32, (Loaded, u64)>,
    files: Option<Files<'a>>,
    /// The pages that are known to have no annotation with a file.
    without_files: FxHashSet<u32>,
    /// It stands in place of the only page.
    pub form: Option<xfa::Form>,
}

/// A page that is ready to be written.
struct Loaded {
    typeset: Typeset,
    verdict: sight::Verdict,
    annotations: Annotations,
    /// Only where OCR is on.
    pictures: Vec<scans::Picture>,
}

impl SectionReader for Pages<'_> {
    fn outline(&mut self, _: RangeInclusive<u32>, sink: &mut Sink) -> Result {
        let mut entries = self.outline.iter().filter(|_| self.form.is_none());
        entries.try_for_each(|entry| sink.outline(entry.level, &entry.title, entry.page))
    }

    fn write(&mut self, number: u32, sink: &mut Sink) -> Result {
        if let Some(form) = &self.form {
            return form.write(sink);
        }
        let (job, is_read) = (sink.job, sink.job.task == Task::Read && !sink.is_counter());
        self.move_window(number, if job.task == Task::Info { 0 } else { REACH }, job);
        let place = self.window.iter().position(|(own, _)| *own == number).ok_or(Damage::MissingPart)?;
        if is_read && self.hierarchy.is_none() && Leaf::new(&self.typesets(), place).is_some_and(Leaf::needs_hierarchy)
        {
            self.hierarchy = Some(self.sample_headings(job));
        }
        let own = self.window[place].1.as_ref();
        let status = own.map_or(Status::Failed, |loaded| loaded.verdict.status);
        let may_take_ocr = own.is_ok() && !sink.is_counter() && job.options.ocr != Ocr::Off;
        let pictures = if may_take_ocr { self.new_pictures(place) } else { Vec::new() };
        let has_layer = own.is_ok_and(|own| own.verdict.limitations.contains(&LimitationCode::TextLayerUnverified));
        let scanner = |typeset| Ok::<_, Stop>(Scanner { page: self.drawable(number)?, typeset, models: &self.models });
        let (has_models, is_wanted) = (may_take_ocr && job.has_ocr_models, job.wants_ocr(status));
        let is_belied = match own {
            Ok(own) if has_models && has_layer && !is_wanted => scanner(&own.typeset)?.layer_disagrees(job)?,
            _ => false,
        };
        let takes_ocr = has_models && is_wanted || is_belied;
        sink.describe_section(|section| {
            section.size = self.page(number).ok().map(|page| page.frame().1);
            section.label = self.labels.label(number);
            section.status = if takes_ocr { Status::Ocr } else { status };
            section.awaits_ocr = may_take_ocr && !has_models && (is_wanted || has_layer || !pictures.is_empty());
        });
        let mut read_pictures = 0;
        let Loaded { typeset, verdict, annotations, .. } = own.map_err(|stop| *stop)?;
        let typesets = self.typesets();
        let leaf = Leaf::new(&typesets, place).ok_or(Damage::Structure)?;
        if takes_ocr {
            drawing::read_by_ocr(self.drawable(number)?, &self.models, sink)?;
            page::write(&leaf.figures(), None, sink)?;
        } else if status == Status::Failed {
            return Err(Damage::Structure.into());
        } else if sink.is_counter() {
            page::write(&leaf.figures(), None, sink)?;
        } else {
            // Text does not go on to a page that OCR reads, which would read a broken word's end again.
            let [before, after] = [place.wrapping_sub(1), place + 1].map(|place| {
                let status = self.window.get(place)?.1.as_ref().ok()?.verdict.status;
                if job.wants_ocr(status) { None } else { Leaf::new(&typesets, place) }
            });
            let blocks = leaf.blocks(before, after, self.hierarchy.as_ref().unwrap_or(&Hierarchy::default()));
            if has_models {
                read_pictures = scanner(typeset)?.write(&blocks, &pictures, sink)?;
            } else {
                page::write(&blocks, None, sink)?;
            }
        }
        annotations.write(takes_ocr, sink)?;
        for &code in &verdict.limitations {
            let is_beyond_ocr = matches!(code, LimitationCode::ScriptsNotRead | LimitationCode::PartUnreadable);
            sink.limitation_if(code, is_beyond_ocr || !takes_ocr)?;
        }
        if takes_ocr {
            let layer = typeset.seen_lines().filter(|_| is_belied).map(|(_, line)| line.chars().count());
            sink.withhold(typeset.concealed_characters() + layer.sum::<usize>());
        } else {
            sink.count_pictures(verdict.pictures.saturating_sub(read_pictures));
        }
        Ok(())
    }

    fn draw(&mut self, number: u32, framing: &Framing, _: &mut Sink) -> Result<Drawing> {
        drawing::render(self.drawable(number)?, framing)
    }

    fn hand_over(&mut self, outbox: &mut Outbox) -> Result {
        let Some(mut files) = self.files.take() else { return Ok(()) };
        for (number, page) in (1..).zip(&self.tree.pages).filter(|(number, _)| !self.without_files.contains(number)) {
            if let Some(page) = page {
                panics::contain(|| files.add_page(number, page, &mut self.library.layers));
            }
        }
        files.hand_over(outbox)
    }
}

impl<'a> Pages<'a> {
    pub fn new(pdf: &'a Pdf, catalog: &Dict<'a>, tree: &'a PageTree<'a>, files: Files<'a>, job: &'a Job<'a>) -> Self {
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
            labels: PageLabels::of(pdf.xref(), catalog),
            models: Models::take_from(job),
            takes_ocr: job.options.ocr != Ocr::Off,
            proof_cache: proof::Cache::default(),
            swatches: sight::Swatches::new(pdf.xref(), job),
            needs_appearances: catalog.get::<Dict>("AcroForm").and_then(|it| it.get("NeedAppearances")) == Some(true),
            outline,
            titles,
            window: VecDeque::new(),
            hierarchy: None,
            sampled: FxHashMap::default(),
            files: Some(files),
            without_files: FxHashSet::default(),
            form: None,
        }
    }

    pub fn first_mentions(&mut self, words: &[&str], job: &Job) -> bool {
        self.move_window(1, 0, job);
        self.typesets().into_iter().flatten().any(|typeset| typeset.mentions(words))
    }

    fn page(&self, number: u32) -> Result<&'a Page<'a>> {
        Ok(self.tree.pages[number as usize - 1].as_ref().ok_or(Damage::MissingPart)?)
    }

    fn drawable(&self, number: u32) -> Result<&'a hayro_syntax::page::Page<'a>> {
        Ok(self.page(number)?.drawable(self.pdf).ok_or(Damage::MissingPart)?)
    }

    /// Those of the page at this place in the window that no page just before it has, as it would a letterhead.
    fn new_pictures(&self, place: usize) -> Vec<scans::Area> {
        let pictures = |place: usize| self.window[place].1.iter().flat_map(|loaded| &loaded.pictures);
        scans::areas(pictures(place).filter(|own| !(0..place).flat_map(pictures).any(|earlier| own.repeats(earlier))))
    }

    fn typesets(&self) -> Vec<Option<&Typeset>> {
        self.window.iter().map(|(_, page)| Some(&page.as_ref().ok()?.typeset)).collect()
    }

    /// The sample is the same for every range. It ends at the first page that cannot be loaded.
    fn sample_headings(&mut self, job: &Job) -> Hierarchy {
        let entries = self.outline.iter().filter_map(|entry| Some((entry.level, entry.page?)));
        let numbers = Hierarchy::sample(self.tree.pages.len() as u32, entries);
        for &number in &numbers {
            let is_loaded = match self.window.iter().find(|(held, _)| *held == number) {
                Some((_, page)) => page.is_ok(),
                None => {
                    let before = job.expansion_left();
                    let page = job
                        .peek(|| Some((panics::contain(|| self.load(number))?.ok()?, before - job.expansion_left())));
                    page.map(|page| self.sampled.insert(number, page)).is_some()
                }
            };
            if !is_loaded {
                break;
            }
        }
        let typeset = |number: &u32| match self.window.iter().find(|(held, _)| held == number) {
            Some((_, page)) => Some(&page.as_ref().ok()?.typeset),
            None => Some(&self.sampled.get(number)?.0.typeset),
        };
        let sample: Vec<&Typeset> = numbers.iter().map_while(typeset).collect();
        panics::contain(|| Hierarchy::of(&sample)).unwrap_or_default()
    }

    fn move_window(&mut self, number: u32, reach: u32, job: &Job) {
        let first = number.saturating_sub(reach).max(1);
        if self.window.front().is_some_and(|(held, _)| *held > first) {
            self.window.clear();
        }
        self.window.retain(|(held, _)| *held >= first);
        let first_new = self.window.back().map_or(first, |(last, _)| last + 1);
        for next in first_new..=(number + reach).min(self.tree.pages.len() as u32) {
            let loaded = match self.sampled.remove(&next) {
                Some((loaded, bytes)) => job.expand(bytes).map(|()| loaded),
                None => panics::contain(|| self.load(next)).unwrap_or(Err(Damage::Structure.into())),
            };
            self.window.push_back((next, loaded));
        }
    }

    fn load(&mut self, number: u32) -> Result<Loaded> {
        let page = self.page(number)?;
        let mut interpreter = Interpreter::new(page, &mut self.library);
        interpreter.draw(page)?;
        let mut annotations = Annotations::read(page, self.needs_appearances, &mut interpreter)?;
        let Interpreter { mut canvas, parts, .. } = interpreter;
        self.without_files.extend((!annotations.has_files).then_some(number));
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
        let pictures = if self.takes_ocr { scans::pictures(&canvas) } else { Vec::new() };
        Ok(Loaded { typeset: Typeset::new(canvas.page), verdict, annotations, pictures })
    }
}
