//! PDF. Each page is interpreted onto a canvas, searched for what cannot be seen, and handed to layout.

mod canvas;
mod content;
mod drawing;
mod extras;
mod file;
mod font;
mod layers;
mod lexer;
mod pages;
mod proof;
mod reach;
mod scans;
mod sight;
mod xfa;

use docmoat_model::{Answer, Job, Overview, Result};
use docmoat_protocol::{FileType, LimitationCode, Status, Task};

use self::file::{PageTree, Purpose};
use self::pages::Pages;

pub fn detect(bytes: &[u8], _: &Job) -> Option<FileType> {
    file::is_pdf(bytes).then_some(FileType::Pdf)
}

pub fn open(_: FileType, bytes: Vec<u8>, job: &Job, answer: &mut Answer) -> Result {
    let is_drawn = matches!(job.task, Task::Render(_));
    let purpose = if is_drawn || job.has_ocr_models { Purpose::Drawing } else { Purpose::Text };
    let file = file::open(bytes, job, purpose)?;
    let catalog = file.catalog();
    let tree = PageTree::new(&file.pdf, &catalog, job)?;
    let files = extras::Files::of(file.pdf.xref(), &catalog);
    let overview = Overview::new(extras::describe(&file.pdf, tree.pages.len() as u32))
        .with(LimitationCode::AttachmentsNotRead, files.is_any_listed() && !is_drawn)
        .with(LimitationCode::DamageRepaired, file.is_repaired || tree.is_rebuilt);
    let is_only_cover = tree.pages.len() == 1 && !is_drawn && !job.wants_ocr(Status::Text);
    let form = if is_only_cover { xfa::Form::read(file.pdf.xref(), &catalog, job)? } else { None };
    let mut pages = Pages::new(&file.pdf, &catalog, &tree, files, job);
    // Most viewers show the page, so one with words of its own is what counts.
    let form = form.filter(|_| pages.first_mentions(&xfa::WORDS_OF_COVERS, job));
    let unread = extras::unread(&catalog).filter(|code| *code != LimitationCode::XfaNotRead || form.is_none());
    let overview = unread.fold(overview, |overview, code| overview.with(code, !is_drawn));
    pages.form = form;
    answer.serve(overview, &mut pages)
}
