//! CSV and TSV, as one sheet whose values stay as they were typed.

mod fields;
mod separator;

use docmoat_model::grid::{DateSystem, Layout, Rows};
use docmoat_model::{Answer, Decoded, Job, Overview, Result, Sink};
use docmoat_protocol::{Damage, Format, Limitation, LimitationCode, NameHint};

use self::fields::{Fields, Quoting};
use crate::terminal::without_colour_codes;

/// The bytes alone cannot tell a table from prose, so it takes a name, an option or Excel's `sep=` line.
pub fn is_delimited(text: &str, job: &Job) -> bool {
    matches!(job.options.name_hint, NameHint::Csv | NameHint::Tsv)
        || job.options.delimiter.is_some()
        || (job.options.name_hint == NameHint::None && separator::declared(text).is_some())
}

pub fn open(mut decoded: Decoded, job: &Job, answer: &mut Answer) -> Result {
    // The semicolons within a colour code separate nothing.
    if decoded.text.contains('\x1B') {
        decoded.text = without_colour_codes(&decoded.text).collect::<String>().into();
    }
    let text = &*decoded.text;
    let (declared, text) = separator::declared(text).map_or((None, text), |(byte, rest)| (Some(byte), rest));
    let (separator, is_sure) = match job.options.delimiter.filter(u8::is_ascii).or(declared) {
        Some(separator) => (separator, true),
        None => separator::infer(text, job.options.name_hint == NameHint::Tsv),
    };
    let mut overview = Overview::of_text(if separator == b'\t' { Format::Tsv } else { Format::Csv }, &decoded);
    if !is_sure {
        overview.limitations.push(Limitation { code: LimitationCode::DelimiterAssumed, detail: separator.into() });
    }
    answer.serve(overview, &mut |_, sink: &mut Sink| {
        let mut rows = Rows::new(sink, DateSystem::default(), Layout::default());
        for field in Fields::new(text, separator) {
            // Tab-separated files are often written with no quoting at all, so there a lone quote is only text.
            match field.quoting {
                _ if separator == b'\t' => {}
                Quoting::NeverClosed => return Err(Damage::Quoting.into()),
                Quoting::Stray => rows.sink.limitation(LimitationCode::DamageRepaired)?,
                Quoting::Sound => {}
            }
            rows.typed_cell(field.at, &field.text)?;
        }
        rows.flush()
    })
}
