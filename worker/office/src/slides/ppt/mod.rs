//! Presentations of PowerPoint 97 to 2003, as [MS-PPT] describes them.

mod file;
mod margins;
mod master;
mod objects;
mod pictures;
mod presentation;
mod remarks;
mod scene;
mod slide;
mod styles;
mod table;
mod text;

use docmoat_model::container::Ole;
use docmoat_model::deck::Deck;
use docmoat_model::{Answer, Result};
use docmoat_protocol::{Format, LimitationCode};

use self::file::File;
use self::master::Masters;
use self::presentation::Presentation;
use self::slide::SlideRecord;
use crate::summary;

pub fn open(ole: &Ole, answer: &mut Answer) -> Result {
    let file = File::open(ole)?;
    let presentation = &Presentation::read(&file, ole)?;
    let overview = summary::overview(ole, Format::Ppt, presentation.slides.len() as u32)?
        .with(LimitationCode::MacrosNotRead, presentation.has_macros)
        .with(LimitationCode::DamageRepaired, file.is_repaired);
    let mut masters = Masters::default();
    let mut deck = Deck::new(|number, flow| SlideRecord::open(presentation, number, &mut masters)?.write(flow));
    answer.serve_with_objects(overview, &mut deck, presentation)
}
