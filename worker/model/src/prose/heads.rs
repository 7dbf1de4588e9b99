//! Which rows head a table whose file does not say. A row of data must never be taken for one.

use crate::Draft;
use crate::style::Paint;

/// A head shows against the rows beneath it, and one of those may only be a stripe.
pub(super) const ROWS_TO_COMPARE: usize = 3;
/// Enough of them to tell by.
const MOST_COLUMNS: usize = 16;

/// How many of a table's first `rows` head it. Each has the fill that all of its cells share, if they do.
pub(super) fn count(rows: &[Draft], fills: &[Option<Paint>]) -> u32 {
    let bold = rows.iter().take_while(|row| row.share_of(|style| style.bold) == 1.0).count();
    let is_filled = |row: usize| fills[row].is_some_and(|fill| !matches!(fill, Paint::Clear | Paint::WHITE));
    match rows {
        [] | [_] => 0,
        // A form's first label may have no value beside it.
        [first, ..] if cells(first).count() > 1 && cells(first).skip(1).all(|(_, text)| text.trim().is_empty()) => 0,
        _ if bold > 0 && bold < rows.len().min(ROWS_TO_COMPARE) => bold as u32,
        _ if is_filled(0) && !fills[1..rows.len().min(ROWS_TO_COMPARE)].contains(&fills[0]) => 1,
        [first, second, third, ..] => names_numbers(first, [second, third]).into(),
        _ => 0,
    }
}

/// Different words over several columns of numbers. One word there may be a value that is missing.
fn names_numbers(first: &Draft, below: [&Draft; 2]) -> bool {
    let is_number = |text: &str| text.contains(char::is_numeric) && !text.contains(char::is_alphabetic);
    let heads_numbers = |&(column, name): &(u32, &str)| {
        let has_number = |row: &&Draft| cells(row).any(|(own, text)| own == column && is_number(text));
        name.contains(char::is_alphabetic) && below.iter().all(has_number)
    };
    let mut names = cells(first).take(MOST_COLUMNS).filter(heads_numbers).map(|(_, name)| name.trim());
    !first.text().contains(char::is_numeric) && names.next().is_some_and(|one| names.any(|other| other != one))
}

/// The row is unfinished, so its last cell has no end yet.
fn cells(row: &Draft) -> impl Iterator<Item = (u32, &str)> {
    let last = row.block.cells.last().map(|cell| cell.column);
    row.block.cell_ranges().map(move |(cell, range)| {
        (cell.column, &row.text()[range.start..if Some(cell.column) == last { row.text().len() } else { range.end }])
    })
}
