//! What is said about a slide: the speaker's notes and reviewers' comments.

use docmoat_model::deck::{self, Placeholder};
use docmoat_model::prose::{Flow, Role};
use docmoat_model::scene::{Frame, Site};
use docmoat_model::style::Surface;
use docmoat_model::{Result, report_damage};
use docmoat_protocol::Damage;

use super::margins::Margins;
use super::presentation::{string, tag};
use super::scene::{Scene, Scheme};
use super::slide::SlideRecord;
use super::text::TextFrame;

const NOTES: u16 = 0x03F0;
const COMMENT: u16 = 0x2EE0;

pub fn write_notes(slide: &SlideRecord, flow: &mut Flow) -> Result {
    let SlideRecord { presentation, relations, .. } = slide;
    if relations.notes == 0 {
        return Ok(());
    }
    let read = || {
        let entry = presentation.notes.get(&relations.notes).ok_or(Damage::MissingPart)?;
        Scene::read(presentation.file.object(entry.object, &[NOTES])?, entry, presentation.file.job)
    };
    let Some(scene) = report_damage(read(), flow.sink)? else { return Ok(()) };
    let margins = &Margins::read(presentation.notes_margins, slide.margins.number.clone(), presentation.file.job)?;
    let (levels, scheme) = (Default::default(), &Scheme::default());
    let pane = TextFrame {
        presentation,
        levels,
        role: Role::Text,
        margins,
        scheme,
        frame: Frame::default(),
        site: Site::on(Surface::PANE),
    };
    for placed in scene.shapes.iter().flat_map(|placed| std::iter::once(placed).chain(&placed.cells)) {
        flow.aside(deck::speaker_notes(placed.purpose), |flow| {
            placed.text.filter(|text| !text.is_bare_number()).map_or(Ok(()), |text| text.write(&pane, flow))?;
            placed.shape.extras.write(false, || slide.artwork(&placed.look), flow)
        })?;
    }
    for (purpose, text) in [
        (Placeholder::Header, &margins.header),
        (Placeholder::Date, &margins.date),
        (Placeholder::Footer, &margins.footer),
    ] {
        if margins.shows(purpose) {
            flow.aside(deck::speaker_notes(Some(purpose)), |flow| flow.text(Role::Text, text))?;
        }
    }
    Ok(())
}

pub fn write_comments(slide: &SlideRecord, flow: &mut Flow) -> Result {
    tag(slide.record, "___PPT10").all(COMMENT).try_for_each(|comment| {
        let aside = deck::comment(string(comment, 0).as_deref());
        flow.aside(aside, |flow| flow.text(Role::Text, &string(comment, 1).unwrap_or_default()))
    })
}
