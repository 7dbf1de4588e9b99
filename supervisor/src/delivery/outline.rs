//! A document's map for a model: its headings, sheets, figures and attachments, in few characters.

use docmoat_protocol::{Anchor, Block, BlockKind, Document, Section, SectionKind, Status};

use super::context::{heading_words, names_columns, shortened};
use super::prose::escape::Syntax;
use super::prose::frame::{self, FENCE_CLOSE, FENCE_OPEN, quoted};
use super::{Entry, Head, Render, Summary, anchors};
use crate::caps::LONGEST_OUTLINE_BYTES;
use crate::error::Error;

/// Where there is no room for all, figures go before the headings of this level, and sheets and attachments last.
const RANK_OF_FIGURES: u8 = 3;
/// No more lines of one rank could be shown.
const MOST_LINES_OF_RANK: usize = 2_000;

#[derive(Default)]
pub struct Outline {
    /// Each with its rank, which is a heading's level.
    lines: Vec<(u8, String)>,
    counts: [usize; 10],
    /// The open section, and the words that name it.
    section: Option<(Section, String)>,
    sheet: Sheet,
    /// The last line is a figure's, which its caption or description may follow.
    awaits_caption: bool,
}

#[derive(Default)]
struct Sheet {
    /// The last row and column.
    extent: [u32; 2],
    /// The row that is likeliest to head it: how likely, its number and its text.
    header: Option<(u8, u32, String)>,
    has_data: bool,
}

fn short(text: &str) -> String {
    quoted(&shortened(text), Syntax::Markdown)
}

impl Outline {
    fn add(&mut self, rank: u8, line: String) {
        self.counts[usize::from(rank)] += 1;
        if self.counts[usize::from(rank)] <= MOST_LINES_OF_RANK {
            self.lines.push((rank, line));
        }
    }

    fn place(&self) -> &str {
        self.section.as_ref().map_or("", |(_, words)| words)
    }
}

impl Render for Outline {
    fn opening(&mut self, head: &Head, out: &mut Vec<u8>) {
        out.extend(format!("{}\n{FENCE_OPEN}\n", frame::header(head, Syntax::Markdown)).bytes());
    }

    fn attachment(&mut self, entry: &Entry, _: bool, _: &mut Vec<u8>) {
        self.add(0, format!("attachment {} {}", entry.number, short(&entry.name)));
    }

    fn section(&mut self, section: &Section, document: &Document, _: &mut Vec<u8>) {
        let label = section.label.as_ref().filter(|label| **label != section.number.to_string());
        let label = label.map(|label| format!(", printed {}", short(label))).unwrap_or_default();
        let words = format!(", {} {}{label}", anchors::noun(section.kind), section.number);
        self.section = Some((section.clone(), if document.section_count > 1 { words } else { String::new() }));
    }

    fn block(&mut self, block: &Block, _: &mut Vec<u8>) {
        let awaits_caption = std::mem::take(&mut self.awaits_caption);
        match (block.kind, block.anchor) {
            (BlockKind::Heading, _) if !block.continued => {
                let signs = "#".repeat(block.level.into());
                self.add(block.level, format!("{signs} {}{}", short(&heading_words(block)), self.place()));
            }
            (BlockKind::Figure, _) if let Some(number) = block.figure => {
                self.add(RANK_OF_FIGURES, format!("figure {number}{}", self.place()));
                self.awaits_caption = self.counts[usize::from(RANK_OF_FIGURES)] <= MOST_LINES_OF_RANK;
            }
            (kind, _) if awaits_caption && (kind == BlockKind::Caption || block.origin.is_some()) => {
                self.lines.last_mut().into_iter().for_each(|(_, line)| *line += &format!(": {}", short(&block.text)));
            }
            (BlockKind::Row, Anchor::Cells { row, last, .. }) if block.table.is_none() => {
                let Sheet { extent, header, has_data } = &mut self.sheet;
                *extent = [extent[0].max(row), extent[1].max(last)];
                let likelihood = if block.header { 2 } else { u8::from(!*has_data && names_columns(block)) };
                *has_data |= block.cells.len() > 1;
                if header.as_ref().is_none_or(|best| likelihood > best.0) {
                    *header = Some((likelihood, row, short(&block.text.replace('\t', " | "))));
                }
            }
            _ => {}
        }
    }

    fn section_end(&mut self, _: Status, _: &mut Vec<u8>) {
        let Some((section, _)) = self.section.take().filter(|own| own.0.kind == SectionKind::Sheet) else { return };
        let Sheet { extent: [rows, columns], header, .. } = std::mem::take(&mut self.sheet);
        let name = section.name.as_deref().map(|name| format!(" {}", short(name))).unwrap_or_default();
        let content = header.map_or("no cells".into(), |(_, row, text)| {
            format!("to {}{rows}, row {row}: {text}", anchors::letters(columns))
        });
        self.add(
            0,
            format!("sheet {}{name}{}, {content}", section.number, if section.hidden { ", hidden" } else { "" }),
        );
    }

    fn closing(&mut self, outcome: Result<&Summary, &Error>, out: &mut Vec<u8>) {
        let up_to = |rank: u8| self.lines.iter().filter(move |line| line.0 <= rank).map(|line| &line.1);
        let fits = |&rank: &u8| up_to(rank).map(|line| line.len() + 1).sum::<usize>() <= LONGEST_OUTLINE_BYTES;
        let highest = self.lines.iter().map(|line| line.0.max(1)).min().unwrap_or(1);
        let (mut shown, mut room) = (0, LONGEST_OUTLINE_BYTES);
        for line in up_to((highest..self.counts.len() as u8).rev().find(fits).unwrap_or(highest)) {
            let Some(left) = room.checked_sub(line.len() + 1) else { break };
            out.extend(format!("{line}\n").bytes());
            (shown, room) = (shown + 1, left);
        }
        let remark = match self.counts.iter().sum::<usize>() - shown {
            0 if shown == 0 => {
                "[[outline is empty: there are no headings, sheets, figures or attachments in what was asked for]]\n"
                    .into()
            }
            0 => String::new(),
            more => format!(
                "[[outline cut: {more} lines were left out, the finest first. Ask for some pages or one heading]]\n"
            ),
        };
        let is_partial = outcome
            .is_ok_and(|summary| summary.codes().iter().any(|code| ["scan_not_read", "section_failed"].contains(code)));
        let note = if is_partial {
            "[[note: some pages are scans or damaged, and their headings are not listed]]\n"
        } else {
            ""
        };
        out.extend(format!("{FENCE_CLOSE}\n{remark}{note}").bytes());
    }
}
