//! The lines of one column to paragraphs.

use std::ops::Range;

use docmoat_protocol::BlockKind;
use rustc_hash::FxHashMap;

use super::geometry::{Bounds, same_size};
use super::lexicon::{self, Label};
use super::prose::LEADING;
use super::text::{self, Line, RAG, Text, USUAL_LEADING};

/// In ems. A smaller shift of a line's start is optical, and no indent.
pub const INDENT: f32 = 0.6;
/// Baselines this much further apart than those next to them have paragraph spacing between them.
const SPACED: f32 = 1.17;
/// The same in mid-sentence, where a tall formula may have pushed them apart.
const SPACED_IN_SENTENCE: f32 = 1.45;
/// The rows this near to a row show where its column's margin is.
const NEAR: usize = 3;
/// Fewer rows than this may all be short by chance.
const FEWEST_ENTRIES: usize = 5;
/// The last lines of a paragraph that show the width of its column.
const LAST_LINES: usize = 16;
/// In a list of entries, at least this share of the rows stop short.
const ENTRY_SHARE: f32 = 0.4;
/// Within a sentence, the size of type varies by less than this share.
const SIZE_DRIFT: f32 = 0.2;
/// In ems. Justified lines end this exactly on one edge.
const JUSTIFIED: f32 = 0.05;
/// A heading that wraps fills more than this share of the width of its second line.
const WRAPPED_HEADING: f32 = 0.6;
/// In ems. Without a leader, a page number stands this far from its title.
const CONTENTS_GAP: f32 = 2.0;
/// Against one column's width, the next's. Two rows show only one ragged line, which may fall well short.
const SAME_MEASURE: Range<f32> = 0.8..1.2;
const RAGGED_MEASURE: Range<f32> = 0.65..1.2;

#[derive(Clone)]
pub struct Paragraph {
    /// In rows from the top down, each from left to right.
    pub lines: Vec<Line>,
    pub rows: usize,
    pub bounds: Bounds,
    /// The longest line, whose type stands for the paragraph's.
    pub main: Line,
    pub kind: BlockKind,
    /// A heading has 0 unless its level is stated.
    pub level: u8,
    /// It is one of some scattered lines, and no running text.
    pub is_label: bool,
    /// It goes on from the page before, or from before a figure or a note.
    pub resumes: bool,
    /// Only a field has one.
    pub question: Option<Box<Question>>,
}

/// What a field's block has besides its value.
#[derive(Clone)]
pub struct Question {
    pub name: String,
    pub prompt: Vec<Line>,
    /// No other block has the prompt's lines.
    pub owns_prompt: bool,
}

impl Paragraph {
    /// `lines` are one row.
    pub fn new(lines: &[Line], kind: BlockKind) -> Self {
        let (bounds, main) = (text::bounds_of(lines), longest(lines));
        Self {
            lines: lines.to_vec(),
            rows: 1,
            bounds,
            main,
            kind,
            level: 0,
            is_label: false,
            resumes: false,
            question: None,
        }
    }

    pub fn append(&mut self, lines: &[Line], rows: usize) {
        self.lines.extend_from_slice(lines);
        self.rows += rows;
        self.bounds = self.bounds.union(text::bounds_of(lines));
        self.main = longest(&[longest(lines), self.main]);
    }

    pub fn last(&self) -> &Line {
        &self.lines[self.lines.len() - 1]
    }

    pub fn length(&self) -> u32 {
        self.lines.iter().map(|line| line.length).sum()
    }
}

fn longest(lines: &[Line]) -> Line {
    *lines.iter().max_by_key(|line| line.length).unwrap_or(&lines[0])
}

struct Row<'a> {
    lines: &'a [Line],
    main: Line,
    /// Where it starts and ends, measured in the direction of reading.
    start: f32,
    end: f32,
    /// The word that is read first.
    opening: &'a str,
    opening_width: f32,
    ending: &'a str,
}

impl<'a> Row<'a> {
    fn new(text: &'a Text, lines: &'a [Line], is_leftwards: bool) -> Self {
        let bounds = text::bounds_of(lines);
        let ends = (text.first_word(&lines[0]), text.last_word(&lines[lines.len() - 1]));
        let ((first, last), start, end) = if is_leftwards {
            ((ends.1, ends.0), -bounds.right, -bounds.left)
        } else {
            (ends, bounds.left, bounds.right)
        };
        let (opening, ending) = (text.spelling(first), text.spelling(last));
        let opening_width =
            if opening.starts_with(lexicon::is_unspaced) { first.size } else { first.right - first.left };
        Self { lines, main: longest(lines), start, end, opening, opening_width, ending }
    }
}

pub fn divide(text: &Text, mut lines: Vec<Line>, is_leftwards: bool) -> Vec<Paragraph> {
    let mut ranges = text::rows(&mut lines);
    if level_labels(&mut lines, &ranges) {
        ranges = text::rows(&mut lines);
    }
    let rows: Vec<Row> = ranges.into_iter().map(|range| Row::new(text, &lines[range], is_leftwards)).collect();
    let mut paragraphs: Vec<Paragraph> = Vec::new();
    let mut start = 0;
    for end in (1..=rows.len()).filter(|end| *end == rows.len() || is_set_apart(&rows, *end)) {
        let (margin, mut first) = (margin_of_entries(&rows[start..end]), start);
        for (place, row) in (start..).zip(&rows[start..end]) {
            let goes_on = place > start
                && !changes_type(text, &rows[place - 1], row)
                && match margin {
                    Some(margin) => is_turnover(&rows[place - 1], row, &rows[first], margin),
                    None => carries_on(text, &rows, first, place),
                };
            match paragraphs.last_mut() {
                Some(paragraph) if goes_on => paragraph.append(row.lines, 1),
                _ => {
                    paragraphs.push(Paragraph::new(row.lines, BlockKind::Paragraph));
                    first = place;
                }
            }
        }
        start = end;
    }
    paragraphs
}

/// Where `rows` may run to, if they are entries of a line each, as names and addresses are. Running text fills its lines
/// or ends a sentence, and entries stop short without a full stop.
fn margin_of_entries(rows: &[Row]) -> Option<f32> {
    if rows.len() < FEWEST_ENTRIES {
        return None;
    }
    let (start, margin) =
        rows.iter().fold((f32::MAX, f32::MIN), |(start, end), row| (start.min(row.start), end.max(row.end)));
    let is_entry = |pair: &&[Row]| {
        margin - pair[0].end > pair[1].opening_width + pair[1].main.size
            && pair[1].start - start < INDENT * pair[1].main.size
            && pair[1].opening.starts_with(char::is_uppercase)
            && !lexicon::ends_sentence(pair[0].ending)
    };
    (text::share(rows.windows(2).filter(is_entry).count(), rows.len()) >= ENTRY_SHARE).then_some(margin)
}

/// Whether `lower` is the rest of an entry, which starts with `first` and had no more room in `upper`.
fn is_turnover(upper: &Row, lower: &Row, first: &Row, margin: f32) -> bool {
    let is_indented = lower.start - first.start > INDENT * lower.main.size;
    let is_unfinished =
        upper.ending.ends_with('-') || lexicon::hangs(upper.ending) && (is_indented || !upper.ending.ends_with(','));
    let is_full = margin - upper.end < lower.opening_width + lower.main.size;
    lexicon::label(lower.opening).is_none()
        && (is_unfinished || is_full && (is_indented || lexicon::runs_on(lower.opening)))
}

/// A label that is centred beside two lines is read before both, so it moves up to the first. Says whether any did.
fn level_labels(lines: &mut [Line], rows: &[Range<usize>]) -> bool {
    let mut is_moved = false;
    for three in rows.windows(3).filter(|three| three[1].len() == 1) {
        let [upper, label, lower] = [0, 1, 2].map(|row| lines[three[row].start]);
        if lower.is_under(&upper) && label.bounds.right < upper.bounds.left.min(lower.bounds.left) {
            lines[three[1].start].baseline = upper.baseline;
            is_moved = true;
        }
    }
    is_moved
}

/// Whether there is more space above a row than between the lines of a paragraph.
fn is_set_apart(rows: &[Row], place: usize) -> bool {
    let pitch = |below: usize| {
        let (upper, lower) = (&rows.get(below.checked_sub(1)?)?.main, &rows.get(below)?.main);
        let pitch = (lower.baseline - upper.baseline) / upper.size.max(lower.size);
        (below == place
            || same_size(upper.size, lower.size)
                && same_size(upper.size, rows[place].main.size)
                && LEADING.contains(&pitch))
        .then_some(pitch)
    };
    let own = pitch(place).unwrap_or(0.0);
    let near = [place - 1, place + 1].into_iter().filter_map(pitch).reduce(f32::min);
    let is_mid_sentence = lexicon::is_mid_sentence(rows[place - 1].ending, rows[place].opening);
    let (upper, lower) = (&rows[place - 1], &rows[place]);
    upper.end < lower.start
        || lower.end < upper.start
        || own > LEADING.end
        || near.map_or(own > USUAL_LEADING && !is_mid_sentence, |near| {
            own > near * if is_mid_sentence { SPACED_IN_SENTENCE } else { SPACED }
        })
}

/// A change of size, weight or colour from one whole line to the next starts something else.
fn changes_type(text: &Text, upper: &Row, lower: &Row) -> bool {
    let (above, below) = (&upper.main, &lower.main);
    let (last, first) = (text.last_word(&upper.lines[upper.lines.len() - 1]), text.first_word(&lower.lines[0]));
    let differs = above.is_bold != below.is_bold || above.face.color != below.face.color;
    let is_emphasis = above.is_prose && below.is_prose && !above.is_bold && !lexicon::ends_sentence(upper.ending);
    let keeps_size = same_size(above.size, below.size) || same_size(last.size, first.size);
    if lexicon::runs_on(lower.opening) {
        return !keeps_size && (above.size - below.size).abs() >= SIZE_DRIFT * below.size;
    }
    let changes_face = differs && last.face != first.face && !is_emphasis && last.link == 0 && first.link == 0;
    let changes_tag = above.tag != below.tag && above.tag != 0 && below.tag != 0;
    !keeps_size || changes_face || changes_tag
}

/// Whether the row at `place` goes on with the paragraph that starts at `first`, by the look of its two margins.
fn carries_on(text: &Text, rows: &[Row], first: usize, place: usize) -> bool {
    let (upper, lower) = (&rows[place - 1], &rows[place]);
    let size = lower.main.size;
    let near = &rows[first.max(place.saturating_sub(NEAR))..rows.len().min(place + NEAR)];
    let margin = near.iter().filter(|row| same_size(row.main.size, size)).map(|row| row.end).fold(upper.end, f32::max);
    // Beside a picture the margin is nearer, and justified lines all end on it.
    let is_justified =
        place > first + 1 && (rows[place - 2].end - upper.end).abs() < JUSTIFIED * size && upper.main.is_prose;
    let is_short = margin - upper.end > lower.opening_width + size && !is_justified;
    let is_closed =
        lexicon::ends_sentence(upper.ending) || text.last_word(&upper.lines[upper.lines.len() - 1]).is_raised;
    let is_item = lexicon::label(rows[first].opening).is_some();
    let shift = (lower.start - upper.start) / size;
    let is_centred = (shift + (lower.end - upper.end) / size).abs() < INDENT && shift.abs() > INDENT;
    let is_marked = |row: &Row| text.first_word(&row.lines[0]).is_raised;
    let starts_item = match lexicon::label(lower.opening) {
        Some(Label::Bullet) => true,
        Some(_) => is_short || is_closed || is_item && (lower.start - rows[first].start).abs() < size,
        None => is_marked(lower) && (is_closed || is_marked(&rows[first])),
    };
    if starts_item
        || is_contents_entry(text, upper.lines)
        || text.starts_caption(lower.lines) && (is_short || is_closed)
    {
        return false;
    }
    // A bold line that is nearly full wraps onto the bold line under it.
    let is_bold_pair = upper.main.is_bold && lower.main.is_bold && lower.main.is_under(&upper.main);
    let is_nearly_full = upper.end - upper.start > WRAPPED_HEADING * (lower.end - lower.start);
    if is_centred || place - first == 1 && is_bold_pair && is_nearly_full && !is_closed {
        return true;
    }
    let is_mid_sentence = lexicon::is_mid_sentence(upper.ending, lower.opening) && !is_closed;
    if is_short {
        return is_mid_sentence
            && upper.end - upper.start > 0.5 * (margin - upper.start)
            && !lower.opening.starts_with(lexicon::is_unspaced);
    }
    // The second line may hang or be flush. After it, a line that starts elsewhere starts a paragraph.
    let may_shift =
        if place - first == 1 { shift < 0.0 || is_item || !is_closed } else { shift < 0.0 && !is_item && !is_closed };
    shift.abs() < INDENT || is_mid_sentence || may_shift
}

/// Whether a row ends with a page number that a leader or a wide gap sets off.
pub fn is_contents_entry(text: &Text, row: &[Line]) -> bool {
    matches!(row, [.., title, page] if title.is_level_with(page) && page.words.len() == 1 && lexicon::is_page_number(text.opening(page))
        && (text.last_word(title).is_leader || page.bounds.left - title.bounds.right > CONTENTS_GAP * page.size))
}

/// Whether `lower` is the rest of `upper`, from which a cut beside a figure or a sidebar has parted it.
pub fn resumes(text: &Text, upper: &Paragraph, lower: &Paragraph) -> bool {
    let (above, below) = (upper.last(), &lower.lines[0]);
    below.is_under(above) && runs_into(text, above, below)
}

/// Whether `lower` is the rest of `upper`, at the top of the next column.
pub fn turns_column(text: &Text, upper: &Paragraph, lower: &Paragraph) -> bool {
    let (above, below) = (upper.last(), &lower.lines[0]);
    // The paragraph may have turned a column before.
    let last_lines = upper.lines.iter().rev().take(LAST_LINES).map(|line| line.bounds);
    let column = Bounds::around(last_lines.filter(|line| line.shared_width(above.bounds) >= 0.0));
    let measure = if lower.rows == 2 { RAGGED_MEASURE } else { SAME_MEASURE };
    let is_next_column = below.baseline < above.baseline
        && below.bounds.shared_width(above.bounds) < 0.0
        && (lower.rows == 1 || measure.contains(&(lower.bounds.width() / column.width())));
    let is_same_type = same_size(above.size, below.size) && lower.main.face == upper.main.face;
    let is_full = column.right - above.bounds.right < RAG * column.width();
    let is_unfinished = upper.rows > 1
        && above.is_prose
        && text.ending(above).ends_with(|last: char| last.is_alphabetic() || last == ',');
    is_next_column
        && is_same_type
        && is_full
        && (runs_into(text, above, below) || is_unfinished && opens_plainly(text, lower))
}

/// Whether `paragraph` starts as any line of running text does: with no indent, label or change of type.
fn opens_plainly(text: &Text, paragraph: &Paragraph) -> bool {
    let first = &paragraph.lines[0];
    first.is_prose
        && text.opening(first).starts_with(char::is_alphabetic)
        && text.label(first).is_none()
        && text.first_word(first).face == paragraph.main.face
        && first.bounds.left < paragraph.bounds.left + INDENT * first.size
}

fn runs_into(text: &Text, above: &Line, below: &Line) -> bool {
    above.is_prose && text.label(below).is_none() && lexicon::is_mid_sentence(text.ending(above), text.opening(below))
}

/// A figure's labels. The lines of one label are drawn together, and a scale's figures make one paragraph.
pub fn labels(text: &Text, mut lines: Vec<Line>) -> Vec<Paragraph> {
    lines.sort_by_key(|line| line.order);
    let wraps = |upper: &Line, lower: &Line| lower.is_under(upper) && !text.is_number(upper) && !text.is_number(lower);
    let mut labels: FxHashMap<u32, &[Line]> = FxHashMap::default();
    let mut firsts = Vec::new();
    for label in lines.chunk_by(wraps) {
        labels.insert(label[0].words.start, label);
        firsts.push(label[0]);
    }
    let (mut paragraphs, mut was_figures): (Vec<Paragraph>, _) = (Vec::new(), false);
    for row in text::rows(&mut firsts) {
        let row: Vec<Line> = firsts[row].iter().flat_map(|first| labels[&first.words.start]).copied().collect();
        let is_figures = row.iter().all(|line| text.is_number(line));
        match paragraphs.last_mut() {
            Some(last) if is_figures && was_figures => last.append(&row, 1),
            _ => paragraphs.push(Paragraph { is_label: true, ..Paragraph::new(&row, BlockKind::Paragraph) }),
        }
        was_figures = is_figures;
    }
    paragraphs
}
