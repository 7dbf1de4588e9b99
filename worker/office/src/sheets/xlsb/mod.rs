//! XLSB: the package of XLSX, with records in place of XML for the workbook's own parts.

mod layout;
mod records;
mod sheet;
mod stylesheet;

use docmoat_model::container::Bytes;
use docmoat_model::grid::{DateSystem, Strings};
use docmoat_model::{Answer, Result, ignore_damage};
use docmoat_protocol::{Damage, Format};

use self::records::{Records, push_rich, text};
use super::formula::{Book, Link, Names};
use super::parts::{self, People};
use super::styles::Styles;
use super::{Tab, serve};
use crate::package::Package;

const SHARED_STRING: u32 = 19;
const DEFINED_NAME: u32 = 39;
const PROPERTIES: u32 = 153;
const SHEET: u32 = 156;
const OTHER_BOOK: u32 = 355;
const OWN_BOOK: u32 = 357;
const OWN_SHEET: u32 = 358;
const ADD_IN_NAME: u32 = 361;
const LINKS: u32 = 362;
const ADD_IN: u32 = 667;

struct Workbook<'a> {
    package: &'a Package<'a>,
    dates: DateSystem,
    names: Names,
    styles: Styles,
    strings: Strings,
    people: People,
}

pub fn open(package: &Package, answer: &mut Answer) -> Result {
    let (mut tabs, mut dates, mut names) = (Vec::new(), DateSystem::default(), Names::default());
    Records::each(package.zip, &package.main.name, |kind, bytes| {
        match kind {
            PROPERTIES if bytes.u8()? & 1 != 0 => dates = DateSystem::From1904,
            // The previews of Excel 2007 have one more field before the names.
            SHEET => tabs.push(tab(*bytes, 4).or_else(|| tab(*bytes, 8))?),
            _ => add_names(kind, bytes, &mut names).unwrap_or_default(),
        }
        Some(())
    })?;
    if tabs.is_empty() {
        return Err(Damage::Structure.into());
    }
    names.sheets = tabs.iter().map(|tab| tab.name.clone()).collect();
    let (overview, styles) = parts::overview_and_styles(package, Format::Xlsb, stylesheet::read)?;
    let mut strings = Strings::default();
    let add_string = |kind, bytes: &mut Bytes| match kind {
        SHARED_STRING => push_rich(bytes, &styles.fonts, &mut strings),
        _ => Some(()),
    };
    // A cell that refers past a damaged or missing table reports it.
    ignore_damage(Records::each(package.zip, package.main.first_of("sharedStrings").unwrap_or_default(), add_string))?;
    let workbook = Workbook { package, dates, names, styles, strings, people: parts::people(package)? };
    serve(overview, &tabs, package, answer, |tab, sink| workbook.sheet(&tab.place, sink))
}

fn tab(mut bytes: Bytes, before_names: usize) -> Option<Tab<String>> {
    let tab = Tab { hidden: bytes.u32()? != 0, place: text(bytes.skip(before_names)?)?, name: text(&mut bytes)? };
    bytes.0.is_empty().then_some(tab)
}

fn add_names(kind: u32, bytes: &mut Bytes, names: &mut Names) -> Option<()> {
    match kind {
        DEFINED_NAME => names.defined.push(bytes.skip(9).and_then(text).unwrap_or_default()),
        OWN_BOOK | OWN_SHEET => names.books.push(Book { is_own: true, ..Book::default() }),
        OTHER_BOOK | ADD_IN => names.books.push(Book::default()),
        ADD_IN_NAME => names.books.last_mut()?.names.push(text(bytes)?),
        LINKS => names.links = Link::list(super::binary::Biff::Twelve, bytes),
        _ => {}
    }
    Some(())
}
