//! Works out a rule's formula from the stored values. `None` is the result of what cannot be worked out.

use std::cell::Cell;
use std::cmp::Ordering;

use super::expression::Expression;
use super::values::{Datum, Values};
use crate::grid::{Address, Area, truth, write_general};

/// Handling this many bytes of text counts as a step.
const BYTES_IN_STEP: usize = 16;
const SUBTOTALS: [(u32, &str); 6] = [(1, "AVERAGE"), (2, "COUNT"), (3, "COUNTA"), (4, "MAX"), (5, "MIN"), (9, "SUM")];

pub struct Evaluation<'e> {
    pub at: Address,
    pub own: &'e Datum,
    /// The cell that the formula was written for, and all cells of its rule.
    pub origin: Address,
    pub area: Area,
    pub values: &'e dyn Fn() -> Option<&'e Values>,
    pub steps_left: &'e Cell<usize>,
}

impl Evaluation<'_> {
    pub fn holds(&self, formula: &Expression) -> Option<bool> {
        Some(number(&self.value(formula)?).is_some_and(|number| number != 0.0))
    }

    pub fn spend(&self, steps: usize) -> Option<()> {
        let left = self.steps_left.get().checked_sub(steps);
        self.steps_left.set(left.unwrap_or(0));
        left.map(drop)
    }

    pub fn value(&self, expression: &Expression) -> Option<Datum> {
        let value = match expression {
            Expression::Constant(value) => value.clone(),
            Expression::Call(name, arguments) => self.call(name, arguments)?,
            _ => match expression.area(self.origin, self.at, self.area).filter(|area| area.first == area.last)? {
                area if area.first == self.at => self.own.clone(),
                area => self.cells(area)?.pop().unwrap_or(Datum::Blank),
            },
        };
        self.spend(1 + if let Datum::Text(text) = &value { text.len() / BYTES_IN_STEP } else { 0 })?;
        Some(value)
    }

    pub fn cells(&self, area: Area) -> Option<Vec<Datum>> {
        let around = (self.values)()?.around(area);
        self.spend(around.len())?;
        Some(around.iter().filter(|cell| area.contains(cell.0)).map(|cell| cell.1.clone()).collect())
    }

    /// The values of the arguments, and of all cells in those that are ranges.
    fn spread(&self, arguments: &[Expression]) -> Option<Vec<Datum>> {
        let each = |argument: &Expression| match argument.area(self.origin, self.at, self.area) {
            Some(area) if area.first != area.last => self.cells(area),
            _ => Some(vec![self.value(argument)?]),
        };
        Some(arguments.iter().map(each).collect::<Option<Vec<_>>>()?.concat())
    }

    fn call(&self, name: &str, arguments: &[Expression]) -> Option<Datum> {
        let place =
            || arguments.first().map_or(Some(self.at), |own| Some(own.area(self.origin, self.at, self.area)?.first));
        Some(match (name, arguments) {
            ("ROW", _) => Datum::Number(place()?.row.into()),
            ("COLUMN", _) => Datum::Number(place()?.column.into()),
            ("IF", [test, branches @ ..]) => match branches.get(usize::from(!self.holds(test)?)) {
                Some(branch) => self.value(branch)?,
                None => Datum::Bool(false),
            },
            ("OFFSET", [_, rows, columns]) => {
                let moved =
                    |from: u32, by| u32::try_from(i64::from(from).checked_add(number(&self.value(by)?)? as i64)?).ok();
                let at = Address { row: moved(place()?.row, rows)?, column: moved(place()?.column, columns)? };
                self.cells(Area::between(at, at))?.pop().unwrap_or(Datum::Blank)
            }
            // Rows that a filter hides are counted too.
            ("SUBTOTAL", [kind, ranges @ ..]) => {
                let kind = number(&self.value(kind)?)? as u32 % 100;
                aggregate(SUBTOTALS.iter().find(|known| known.0 == kind)?.1, &self.spread(ranges)?)
            }
            ("COUNTIF", [range, wanted]) => count_if(&self.spread(std::slice::from_ref(range))?, self.value(wanted)?)?,
            ("AND" | "OR" | "SUM" | "MIN" | "MAX" | "AVERAGE" | "COUNT" | "COUNTA", _) => {
                aggregate(name, &self.spread(arguments)?)
            }
            _ => scalar(name, &arguments.iter().map(|argument| self.value(argument)).collect::<Option<Vec<_>>>()?)?,
        })
    }
}

fn scalar(name: &str, arguments: &[Datum]) -> Option<Datum> {
    let text_of = |text: &str| Datum::Text(text.into());
    let numeric = |result: Option<f64>| result.filter(|own| own.is_finite()).map_or(Datum::Error, Datum::Number);
    Some(match (name, arguments) {
        ("TRUE" | "FALSE", []) => Datum::Bool(name == "TRUE"),
        ("ISBLANK", [own]) => Datum::Bool(*own == Datum::Blank),
        ("ISNUMBER", [own]) => Datum::Bool(matches!(own, Datum::Number(_))),
        ("ISTEXT" | "ISNONTEXT", [own]) => Datum::Bool(matches!(own, Datum::Text(_)) == (name == "ISTEXT")),
        ("ISERROR" | "ISERR" | "ISNA", [own]) => Datum::Bool(*own == Datum::Error),
        ("IFERROR", [own, other]) => if *own == Datum::Error { other } else { own }.clone(),
        _ if arguments.contains(&Datum::Error) => Datum::Error,
        ("=" | "<>" | "<" | "<=" | ">" | ">=", [one, other]) => Datum::Bool(is_so(name, compare(one, other))),
        ("BETWEEN", [own, one, other]) => {
            Datum::Bool(compare(own, one) != compare(own, other) || compare(own, one).is_eq())
        }
        ("&", [one, other]) => text_of(&(text(one) + &text(other))),
        ("EXACT", [one, other]) => Datum::Bool(text(one) == text(other)),
        ("LEN", [own]) => Datum::Number(text(own).chars().count() as f64),
        ("TRIM", [own]) => text_of(&text(own).split_whitespace().collect::<Vec<_>>().join(" ")),
        ("UPPER", [own]) => text_of(&text(own).to_uppercase()),
        ("LOWER", [own]) => text_of(&text(own).to_lowercase()),
        ("LEFT" | "RIGHT", [own, count @ ..]) => {
            let (whole, count) = (text(own), count.first().map_or(Some(1.0), number)? as usize);
            let skipped = if name == "LEFT" { 0 } else { whole.chars().count().saturating_sub(count) };
            text_of(&whole.chars().skip(skipped).take(count).collect::<String>())
        }
        ("SEARCH", [wanted, _]) if has_wildcard(&text(wanted)) => return None,
        ("SEARCH" | "FIND", [wanted, own]) => {
            let [wanted, own] = [wanted, own].map(|it| if name == "FIND" { text(it) } else { text(it).to_lowercase() });
            numeric(own.find(&wanted).map(|start| (own[..start].chars().count() + 1) as f64))
        }
        ("NOT", [own]) => number(own).map_or(Datum::Error, |own| Datum::Bool(own == 0.0)),
        ("ISEVEN" | "ISODD", [own]) => {
            number(own).map_or(Datum::Error, |own| Datum::Bool((own.trunc() % 2.0 == 0.0) == (name == "ISEVEN")))
        }
        ("WEEKDAY", [day, kind @ ..]) => {
            let (first_day, first_number) = match kind.first().map_or(Some(1.0), number)? as u32 {
                1 => (1.0, 1.0),
                2 => (2.0, 1.0),
                3 => (2.0, 0.0),
                _ => return None,
            };
            numeric(number(day).map(|day| (day.floor() - first_day).rem_euclid(7.0) + first_number))
        }
        ("ABS", [own]) => numeric(number(own).map(f64::abs)),
        ("INT", [own]) => numeric(number(own).map(f64::floor)),
        ("+" | "-" | "*" | "/" | "^" | "MOD", [one, other]) => {
            numeric(number(one).zip(number(other)).map(|(one, other)| match name {
                "+" => one + other,
                "-" => one - other,
                "*" => one * other,
                "/" => one / other,
                "^" => one.powf(other),
                _ => one - other * (one / other).floor(),
            }))
        }
        _ => return None,
    })
}

fn aggregate(name: &str, all: &[Datum]) -> Datum {
    let numbers = || all.iter().filter_map(|own| if let Datum::Number(number) = own { Some(*number) } else { None });
    let mut truths =
        all.iter().filter(|own| matches!(own, Datum::Number(_) | Datum::Bool(_))).map(|own| number(own) != Some(0.0));
    match name {
        "COUNT" => Datum::Number(numbers().count() as f64),
        "COUNTA" => Datum::Number(all.iter().filter(|own| **own != Datum::Blank).count() as f64),
        _ if all.contains(&Datum::Error) => Datum::Error,
        "AND" => Datum::Bool(truths.all(|own| own)),
        "OR" => Datum::Bool(truths.any(|own| own)),
        "MIN" => Datum::Number(numbers().reduce(f64::min).unwrap_or(0.0)),
        "MAX" => Datum::Number(numbers().reduce(f64::max).unwrap_or(0.0)),
        "SUM" => Datum::Number(numbers().sum()),
        _ => Datum::Number(numbers().sum::<f64>() / numbers().count() as f64),
    }
}

fn count_if(all: &[Datum], wanted: Datum) -> Option<Datum> {
    let (operator, wanted) = match &wanted {
        Datum::Text(text) if has_wildcard(text) => return None,
        Datum::Text(text) => {
            let (operator, rest) = text.split_at(text.len() - text.trim_start_matches(['<', '>', '=']).len());
            (
                if operator.is_empty() { "=" } else { operator },
                rest.parse().map_or_else(|_| Datum::Text(rest.into()), Datum::Number),
            )
        }
        other => ("=", other.clone()),
    };
    let is_alike = |own: &Datum| operator == "<>" || std::mem::discriminant(own) == std::mem::discriminant(&wanted);
    Some(Datum::Number(all.iter().filter(|own| is_alike(own) && is_so(operator, compare(own, &wanted))).count() as f64))
}

fn has_wildcard(text: &str) -> bool {
    text.contains(['*', '?'])
}

fn is_so(operator: &str, order: Ordering) -> bool {
    operator.contains(match order {
        Ordering::Less => '<',
        Ordering::Equal => '=',
        Ordering::Greater => '>',
    })
}

/// Numbers come before texts, and texts before truths. A blank is the least of the other's kind.
fn compare(one: &Datum, other: &Datum) -> Ordering {
    let rank = |own: &Datum, other: &Datum| match if *own == Datum::Blank { other } else { own } {
        Datum::Text(_) => 1,
        Datum::Bool(_) => 2,
        _ => 0,
    };
    rank(one, other).cmp(&rank(other, one)).then_with(|| match (one, other) {
        (Datum::Text(one), Datum::Text(other)) => {
            one.chars().flat_map(char::to_lowercase).cmp(other.chars().flat_map(char::to_lowercase))
        }
        (Datum::Text(_), _) | (_, Datum::Text(_)) => text(one).cmp(&text(other)),
        _ => number(one).partial_cmp(&number(other)).unwrap_or(Ordering::Equal),
    })
}

pub fn number(own: &Datum) -> Option<f64> {
    match own {
        Datum::Blank => Some(0.0),
        Datum::Number(number) => Some(*number),
        Datum::Bool(truth) => Some(u8::from(*truth).into()),
        Datum::Text(text) => text.trim().parse().ok(),
        Datum::Error => None,
    }
}

fn text(own: &Datum) -> String {
    let mut out = String::new();
    match own {
        Datum::Number(number) => write_general(*number, &mut out),
        Datum::Text(text) => out += text,
        Datum::Bool(own) => out += truth(*own),
        Datum::Blank | Datum::Error => {}
    }
    out
}
