//! Which rows of text start a row of the table, and which only carry on the cells above.

use super::grid::{FEWEST_ROWS, Grid};
use super::rows::{Row, STAGGER, TALLEST_HEAD, filled, main_rows};
use super::{Mask, STUB};
use crate::text::{Line, share_of};

/// In ems. A cell's own lines are never further apart.
const WIDEST_LEADING: f32 = 1.75;
/// Rows set this much further apart than the closest lines have space between them on purpose.
const SPACED: f32 = 1.18;
/// A table spaces its records if more than this share of them have space above.
const SPACED_SHARE: f32 = 2.0 / 3.0;
const REGULAR_SHARE: f32 = 0.6;
/// Rules that make no more bands than this may only frame the head, the body and the totals.
const MOST_FRAMING_BANDS: usize = 4;
const FEWEST_LISTED_VALUES: usize = 4;
const LEAST_INDENT_POINTS: f32 = 1.0;

/// The columns that the table's row has filled so far.
#[derive(Default)]
struct Filling {
    filled: Mask,
    numbers: Mask,
    is_flanked: bool,
}

/// The rows of text that make a row of the table.
pub struct Stretch {
    pub first: usize,
    /// Any rows of text between this and the next stretch are cells that stand beside both.
    pub last: usize,
    pub ruled_above: Mask,
}

pub fn find(grid: &Grid) -> Vec<Stretch> {
    let mut rows: Vec<Row> = Vec::with_capacity(grid.rows.len());
    for place in if grid.row_tops.is_some() { (0..grid.rows.len()).collect() } else { main_rows(grid) } {
        rows.push(Row::new(grid, place, rows.last()));
    }
    let starts = match &grid.row_tops {
        Some(tops) => {
            let record = |row: usize| tops.partition_point(|top| *top < grid.row(row)[0].bounds.center_y()).max(1);
            (0..rows.len()).map(|row| row == 0 || record(row) > record(row - 1)).collect()
        }
        None => starts(grid, &mut rows),
    };
    let mut stretches: Vec<Stretch> = Vec::new();
    for (row, is_start) in rows.iter().zip(starts) {
        let taken = stretches.iter().nth_back(1).map_or(usize::MAX, |before| before.last);
        match stretches.last_mut() {
            Some(stretch) if !is_start => {
                // A cell that goes on here may have started just above the stretch.
                let above = stretch.first.saturating_sub(1);
                if above > taken && filled(grid, above..stretch.first) & row.filled != 0 {
                    stretch.first = above;
                }
                stretch.last = row.place;
            }
            _ => stretches.push(Stretch { first: row.place, last: row.place, ruled_above: row.ruled_above }),
        }
    }
    stretches
}

/// Says for each of `rows` whether it starts a row of the table.
fn starts(grid: &Grid, rows: &mut [Row]) -> Vec<bool> {
    if has_small_stubs(rows) {
        rows.iter_mut().filter(|row| row.stub.is_some() && row.filled != STUB).for_each(|row| row.running_on = 0);
    }
    let bands: Vec<&[Row]> = rows.chunk_by(|_, below| below.ruled_above == 0).collect();
    let pitches = || rows.iter().map(|row| row.pitch).filter(|pitch| *pitch > STAGGER && pitch.is_finite());
    let closest = pitches().fold(f32::INFINITY, f32::min).max(1.0);
    let is_spaced = |row: &Row| row.pitch > SPACED * closest;
    // Where most records have space above them, a line without that space is a wrapped one.
    let whole = rows.iter().skip(1).filter(|row| row.stands_alone());
    let spaces_records = share_of(whole, is_spaced) > SPACED_SHARE;
    let stubbed = || rows.windows(2).filter(|pair| pair[0].filled > STUB && pair.iter().all(|row| row.stub.is_some()));
    let within = stubbed().filter(|pair| pair[1].is_drawn_within(&pair[0])).count();
    let is_drawn_by_cell = within > 0
        && rows.windows(2).filter(|pair| pair[1].stub.is_some_and(|stub| stub.order > pair[0].latest)).count() >= 2;
    let (mut starts, mut records) = (Vec::with_capacity(rows.len()), 0);
    let mut is_head = bands.len() > 1;
    for band in &bands {
        let is_regular = is_regular(band);
        // The head ends at a rule through the stub, once every column has a heading of its own or rows follow.
        let headed = rows[..starts.len().min(TALLEST_HEAD)].iter().fold(0, |all, row| all | row.filled & !row.spanned);
        let is_headed = (headed | STUB).count_ones() as usize == grid.columns.count();
        // Groups of rows may follow each other with no head above them.
        let is_group = is_regular && (band.len() > FEWEST_ROWS || bands.get(1).is_some_and(|next| is_like(band, next)));
        is_head = is_head
            && !is_group
            && !(band[0].ruled_above & STUB != 0 && (is_headed || is_regular))
            && starts.len() + band.len() <= TALLEST_HEAD.min(rows.len() / 2 + 1)
            && !rows[..starts.len() + band.len()].iter().any(|row| {
                row.numbers > STUB && row.filled & STUB != 0 && row.pitch.is_finite() && !is_head_like(row, band)
            });
        let is_open = !is_head && (is_regular || holds_records(band, bands.len(), rows.len()));
        let mut record = Filling::default();
        for (place, row) in band.iter().enumerate() {
            let is_start = match place.checked_sub(1).map(|above| &band[above]) {
                None => true,
                Some(_) if row.is_flanked && !row.is_under_tier => false,
                Some(_) if record.is_flanked && band.get(place + 1).is_some_and(|next| next.is_flanked) => !is_head,
                // The title of the first group is no part of the headings above it.
                Some(_) if row.filled == STUB && record.filled & STUB == 0 && is_head && row.pitch > 1.0 => true,
                Some(above) if is_open => {
                    let is_first = records == 1;
                    let spacing = Spacing { is_spaced: is_spaced(row), spaces_records, is_drawn_by_cell };
                    is_regular && row.is_fresh && !(is_first && bands.len() == 1 && row.running_on != 0)
                        || starts_record(grid, &record, above, row, spacing, is_first)
                }
                Some(_) => is_head && row.is_under_tier,
            };
            if is_start {
                record = Filling::default();
                records += 1;
            }
            record.filled |= row.filled;
            record.numbers |= row.numbers;
            record.is_flanked |= row.is_flanked;
            starts.push(is_start);
        }
    }
    starts
}

/// Stubs that are names in code start with a small letter even under the head, where nothing can run on.
fn has_small_stubs(rows: &[Row]) -> bool {
    let first = rows.iter().position(|row| row.ruled_above & STUB != 0).unwrap_or(1);
    let stubs = || rows[first..].iter().filter(|row| row.stub.is_some());
    stubs().all(|row| (row.running_on | row.small) & STUB != 0 || row.numbers & STUB != 0)
        && share_of(stubs(), |row| row.stub.is_some_and(|stub| stub.words.len() == 1)) > 0.5
}

/// Years and units make numbers in a head too, but never one under another.
fn is_head_like(row: &Row, band: &[Row]) -> bool {
    band.iter().filter(|other| other.numbers & row.numbers & !STUB != 0).count() == 1
}

/// Whether `other` is another band that fills its rows in the same way.
fn is_like(band: &[Row], other: &[Row]) -> bool {
    let columns = |row: &Row| (row.filled, row.numbers);
    !std::ptr::eq(band, other) && band.iter().map(columns).eq(other.iter().map(columns))
}

/// Whether most lines of a `band` are rows of their own. Two alone must fill the same columns.
fn is_regular(band: &[Row]) -> bool {
    match band {
        [upper, lower] => {
            lower.is_fresh
                && upper.filled == lower.filled
                && (upper.numbers & lower.numbers != 0 || lower.running_on == 0)
        }
        _ => share_of(&band[1..], |row| row.is_fresh) > REGULAR_SHARE,
    }
}

/// Between two rules lies one row, unless figures stand one under another or the rules only frame the body.
fn holds_records(band: &[Row], bands: usize, rows: usize) -> bool {
    let (mut numbers, mut stubs) = (0, 0);
    let clashes = band.iter().filter(|row| {
        let (clash, has_stub) = (numbers & row.numbers, row.filled & !row.running_on & STUB != 0);
        numbers |= row.numbers;
        stubs += u32::from(has_stub);
        (clash & !row.running_on).count_ones() + u32::from(has_stub && clash & !STUB != 0) >= 2
            || stubs >= 2 && clash.count_ones() >= 2
    });
    let is_list_of_values = band.len() >= FEWEST_LISTED_VALUES
        && band.iter().all(|row| {
            row.numbers != 0 && row.running_on == 0 && row.filled == band[0].filled && row.filled.count_ones() > 1
        });
    let whole = band.iter().filter(|row| row.stands_alone()).count();
    let is_body = whole >= 2 && band.len() * 2 > rows && bands <= MOST_FRAMING_BANDS;
    let is_all_whole = whole > 2 && whole == band.len();
    bands == 1 || is_list_of_values || clashes.count() > 0 || is_body || is_all_whole
}

#[derive(Clone, Copy)]
struct Spacing {
    is_spaced: bool,
    spaces_records: bool,
    is_drawn_by_cell: bool,
}

fn starts_record(grid: &Grid, record: &Filling, above: &Row, row: &Row, spacing: Spacing, is_first: bool) -> bool {
    let shared = record.filled & row.filled;
    if record.numbers & row.numbers != 0 {
        return true;
    }
    if row.pitch < STAGGER {
        return false;
    }
    if row.pitch > WIDEST_LEADING || spacing.is_spaced && shared != 0 || row.is_under_tier {
        return true;
    }
    let Some(stub) = row.stub else {
        // Without a stub, only a full set of fresh values is a new row: one more under the same stub.
        let is_full = row.filled | STUB == record.filled | STUB && row.filled.count_ones() > 1;
        return !is_first && is_full && row.running_on == 0 && !row.is_begun_early && !spacing.spaces_records;
    };
    if record.filled & STUB == 0 {
        // A head's cells may end on one line and start on several.
        return !(shared == 0 || is_first && row.numbers == 0 && spacing.spaces_records);
    }
    if spacing.is_drawn_by_cell && above.filled > STUB {
        return !row.is_drawn_within(above);
    }
    let wraps = above.stub.is_some_and(|upper| wraps(grid, &upper, &stub));
    let runs_on = row.running_on & STUB != 0 && (above.running_on & STUB == 0 || wraps);
    if shared == STUB {
        !(runs_on
            || spacing.spaces_records
            || wraps && above.stub.is_some_and(|upper| stub.bounds.left > upper.bounds.left + LEAST_INDENT_POINTS))
    } else {
        !(row.numbers & !STUB == 0 && (spacing.spaces_records || runs_on && row.running_on != STUB))
    }
}

/// Whether the first word of `lower` had no room at the end of `upper`.
fn wraps(grid: &Grid, upper: &Line, lower: &Line) -> bool {
    let word = grid.text.first_word(lower);
    let room = grid.extents[0].map_or(0.0, |extent| extent.right - upper.bounds.right);
    word.right - word.left > room
        && upper.words.len() > 1
        && upper.is_bold == lower.is_bold
        && !grid.text.last_word(upper).is_leader
        && !grid.text.ending(upper).ends_with(':')
}
