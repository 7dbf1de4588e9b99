//! A row's cells on the wire. Most follow the cell before and hold only text or a number, so they need only a length.

use std::fmt;

use serde::de::{Error, SeqAccess, Visitor};
use serde::ser::SerializeSeq;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Cell, Value};
use crate::caps;

#[derive(Serialize, Deserialize)]
enum Entry<C> {
    Text(u32),
    Number(u32, f64),
    Full(C),
}

/// The column and the start of the cell that would follow.
#[derive(Clone, Copy)]
struct Next(u32, u32);

impl Next {
    const FIRST: Self = Self(1, 0);

    /// A sum that is cut short here breaks the rules for a row, which are checked later.
    fn after(cell: &Cell) -> Self {
        Self(cell.column.saturating_add(1), cell.end.saturating_add(1))
    }
}

pub fn serialize<S: Serializer>(cells: &[Cell], serializer: S) -> Result<S::Ok, S::Error> {
    let (mut entries, mut next) = (serializer.serialize_seq(Some(cells.len()))?, Next::FIRST);
    for cell in cells {
        let Next(column, start) = std::mem::replace(&mut next, Next::after(cell));
        let is_plain = matches!(cell, Cell { column_span: 1, row_span: 1, hidden: false, formula: None, .. });
        entries.serialize_element(&match cell.value {
            _ if !is_plain || cell.column != column || cell.end < start => Entry::Full(cell),
            Value::None => Entry::Text(cell.end - start),
            Value::Number(number) => Entry::Number(cell.end - start, number),
            _ => Entry::Full(cell),
        })?;
    }
    entries.end()
}

pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Cell>, D::Error> {
    deserializer.deserialize_seq(Entries)
}

struct Entries;

impl<'de> Visitor<'de> for Entries {
    type Value = Vec<Cell>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "at most {} cells", caps::CELLS)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut entries: A) -> Result<Vec<Cell>, A::Error> {
        let count = entries.size_hint().unwrap_or(usize::MAX);
        if count > caps::CELLS {
            return Err(A::Error::invalid_length(count, &self));
        }
        let (mut cells, mut next) = (Vec::with_capacity(count), Next::FIRST);
        while let Some(entry) = entries.next_element::<Entry<Box<Cell>>>()? {
            let plain = |length, value| Cell { end: next.1.saturating_add(length), value, ..Cell::new(next.0) };
            next = Next::after(match entry {
                Entry::Text(length) => cells.push_mut(plain(length, Value::None)),
                Entry::Number(length, number) => cells.push_mut(plain(length, Value::Number(number))),
                Entry::Full(cell) => cells.push_mut(*cell),
            });
        }
        Ok(cells)
    }
}
