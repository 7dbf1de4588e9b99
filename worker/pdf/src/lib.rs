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
mod sight;

use docmoat_model::{Answer, Job, Overview, Result};
use docmoat_protocol::{FileType, LimitationCode, Status, Task};

use self::file::{PageTree, Purpose};
use self::pages::Pages;

pub fn detect(bytes: &[u8], _: &Job) -> Option<FileType> {
    file::is_pdf(bytes).then_some(FileType::Pdf)
}

pub fn open(_: FileType, bytes: Vec<u8>, job: &Job, answer: &mut Answer) -> Result {
    let is_drawn = matches!(job.task, Task::Render(_));
    let purpose = if is_drawn || job.wants_ocr(Status::Scanned) { Purpose::Drawing } else { Purpose::Text };
    let file = file::open(bytes, job, purpose)?;
    let catalog = file.catalog();
    let tree = PageTree::new(&file.pdf, &catalog, job)?;
    let overview = Overview::new(extras::describe(&file.pdf, tree.pages.len() as u32))
        .with(LimitationCode::DamageRepaired, file.is_repaired || tree.is_rebuilt);
    let overview = extras::unread(&catalog).fold(overview, |overview, code| overview.with(code, !is_drawn));
    answer.serve(overview, &mut Pages::new(&file.pdf, &catalog, &tree, job))
}
