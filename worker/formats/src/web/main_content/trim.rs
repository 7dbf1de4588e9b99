//! Removes what interrupts the column of text, and what lies around it.

use rustc_hash::FxHashSet;

use super::parts::{self, MOST, Part, Parts, SENTENCE, exceeds};
use super::purpose::Purpose;

/// In letters. A command is a few words, so a longer button is a question that unfolds its answer.
const LONGEST_COMMAND: u32 = 30;
/// With less prose than this in its text, the content is a list of things, and its links are the point.
const PROSE_OF_ARTICLE: f32 = 0.5;
/// A box whose text is links by more than this leads elsewhere, unless it is most of the content.
const LINKS_OF_MENU: f32 = 0.6;
/// In letters. Nobody writes more than this twice in a row, so the second is a copy for another size of screen.
const SHORTEST_COPY: u32 = 20;
/// What precedes a title is the site's, unless it has more of the prose than this: then the `h1` only heads a section.
const PROSE_BEFORE_TITLE: f32 = 0.1;

/// Buttons, boxes of links and copies, in a column of prose. A form's fields and a catalogue's links are content.
pub fn remove_interruptions(parts: &mut Parts, purposes: &[Option<Purpose>], column: usize) {
    let whole = parts.all[column].sum;
    let is_article = exceeds(whole.prose, PROSE_OF_ARTICLE, whole.text);
    let mut prose = parts.span(column).filter(|&index| parts.own_prose(index) > 0);
    let text = prose.next().unwrap_or(column)..prose.next_back().unwrap_or(column);
    let mut recent = [None; 2];
    for index in parts.span(column).skip(1) {
        let Part { node, sum, within, block, is_whole, line_letters, wording, .. } = parts.all[index];
        let is_field = matches!(node.name(), "label" | "input" | "select" | "textarea");
        let is_command = purposes[index] == Some(Purpose::Control)
            && sum.text <= LONGEST_COMMAND
            && !within.heading
            && (is_article || !is_field);
        // References, captions and lists within the text are the author's, however many links they have.
        let is_written = matches!(node.name(), "p" | "li" | "ol" | "dd" | "figure" | "figcaption")
            || (node.name() == "ul" && text.contains(&index));
        let is_menu = is_article
            && block == index
            && sum.links > 1
            && exceeds(sum.linked, LINKS_OF_MENU, sum.text)
            && !(exceeds(sum.text, MOST, whole.text) || sum.has_title || is_written);
        let mut is_copy = false;
        if line_letters > 0 && line_letters == sum.text && !is_whole && !within.quotation {
            is_copy = line_letters >= SHORTEST_COPY && recent.contains(&Some(wording));
            recent = [recent[1], Some(wording)];
        }
        parts.all[index].is_out |= is_command || is_menu || is_copy;
    }
    parts.tally();
}

/// The title often stands above the column, with an opening paragraph and a picture between them. A frame's text has not
/// been weighed, so only the page's own word puts it out.
pub fn remove_surroundings(parts: &mut Parts, column: usize, is_declared: bool) {
    let is_title = |&index: &usize| parts.all[index].node.name() == "h1" && parts.all[index].sum.has_title;
    let title = parts.span(column).find(is_title).or_else(|| (0..column).rfind(is_title));
    let title = title.map_or(column..column, |title| parts.span(title));
    let before_title = (column..title.start).map(|index| parts.own_prose(index)).fold(0, u32::saturating_add);
    let whole = parts.all[column].sum;
    let starts_at_title = whole.prose > 0 && !exceeds(before_title, PROSE_BEFORE_TITLE, whole.prose);
    let column = if starts_at_title { column.max(title.start) } else { column }..parts.all[column].end;
    for index in 0..parts.all.len() {
        let Part { node, within, .. } = parts.all[index];
        let is_opening = (title.end..column.start).contains(&index)
            && (parts.is_in_prose(index) || (node.name() == "img" && !within.link));
        let is_frame = node.name() == "iframe" && !is_declared;
        parts.all[index].is_out |= !(column.contains(&index) || title.contains(&index) || is_opening || is_frame);
    }
}

/// A heading goes where all the text that it headed has gone.
pub fn remove_bare_headings(parts: &mut Parts, column: usize) {
    // For each rank, whether anything is left and whether anything has gone before the next heading that high.
    let mut beneath = [(false, false); 7];
    for index in parts.span(column).rev() {
        let Part { node, within, is_out, letters, .. } = parts.all[index];
        if parts::is_heading(node) && !is_out {
            let rank = usize::from(node.name().as_bytes()[1] - b'0');
            let is_bare = rank > 1 && beneath[rank] == (false, true);
            parts.all[index].is_out = is_bare;
            beneath[..rank].iter_mut().for_each(|(is_left, _)| *is_left |= !is_bare);
            beneath[rank..].fill((false, false));
        } else if (letters > 0 || node.name() == "img") && (is_out || !within.heading) {
            beneath = beneath.map(|(is_left, has_gone)| (is_left || !is_out, has_gone || is_out));
        }
    }
    parts.tally();
}

/// The pictures whose `alt` says where a link leads, repeats other text, or is shorter than a sentence and so only a name.
/// Within a line of text a picture stands for a word, as a formula does, and keeps even a short one.
pub fn idle_descriptions(parts: &Parts) -> FxHashSet<u32> {
    let mut said: FxHashSet<u64> = parts.all.iter().filter(|part| !part.is_out).map(|part| part.wording).collect();
    let is_idle = |part: &&Part| {
        let Some(description) = part.node.attribute("alt").filter(|_| !part.is_out) else { return false };
        let is_new = said.insert(parts::wording(0, description));
        let is_word = parts.all[part.block].plain_letters > 0;
        part.within.link || !(is_word || (is_new && parts::letters(description) >= SENTENCE))
    };
    parts.all.iter().filter(is_idle).map(|part| part.node.index()).collect()
}
