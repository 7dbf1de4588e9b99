//! Writes the blocks that layout has made of a page.

use docmoat_layout::geometry::Matrix;
use docmoat_layout::{Content, PlacedBlock, Run};
use docmoat_protocol::{Anchor, BlockKind};

use crate::sink::{Artwork, Draft, Sink};
use crate::stop::Result;

/// `placement` takes the blocks' coordinates to the section's, where those differ.
pub fn write(blocks: &[PlacedBlock], placement: Option<Matrix>, sink: &mut Sink) -> Result {
    let mut draft = sink.draft();
    for PlacedBlock { bounds, resumes, content } in blocks {
        let bbox = placement.map_or(*bounds, |placement| placement.place(*bounds)).into();
        match content {
            Content::Text { kind, level, runs } => {
                push(runs, draft.begin(*kind, Anchor::Section).level(*level));
                if *kind == BlockKind::Figure {
                    sink.number_figure(&mut draft, || Artwork::Area(bbox))?;
                }
            }
            Content::Field { name, prompt, prompt_bounds, value } => {
                let seen = prompt.iter().filter(|run| !run.style.concealed && !run.style.struck);
                let prompt: String = seen.flat_map(|run| [if run.is_spaced { " " } else { "" }, &run.text]).collect();
                if let Some(bounds) = prompt_bounds {
                    sink.emit(draft.begin_prompt(prompt.trim()).bbox((*bounds).into()))?;
                }
                push(value, draft.begin(BlockKind::Field, Anchor::Section).label(name).prompt(prompt.trim()));
            }
            Content::Note { label, is_cited, runs } => {
                push(runs, draft.begin(BlockKind::Note, Anchor::Section).label(label));
                if *is_cited {
                    draft.refers_to(Anchor::Section);
                }
            }
            Content::Row { place, is_header, cells } => {
                draft.begin(BlockKind::Row, Anchor::Section).table(*place).header(*is_header);
                for cell in cells {
                    let written = draft.cell(cell.column);
                    written.column_span = cell.column_span;
                    written.row_span = cell.row_span;
                    push(&cell.runs, &mut draft);
                }
            }
        }
        sink.emit(draft.bbox(bbox).resumes(*resumes))?;
    }
    Ok(())
}

fn push(runs: &[Run], draft: &mut Draft) {
    for run in runs {
        // The run before may have been withheld.
        if run.is_spaced && !draft.text().ends_with([' ', '\t']) {
            draft.push_blank(run.style);
        }
        let start = draft.text().len();
        match &run.math {
            Some(math) => draft.push_math(math, run.style),
            None => draft.push_styled(&run.text, run.style),
        };
        if let Some(target) = run.link {
            draft.link(start, target);
        }
    }
}
