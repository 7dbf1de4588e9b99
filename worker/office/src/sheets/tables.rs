//! The colours that a table's style gives its cells. Excel knows its own styles by their names alone.

use docmoat_model::grid::{Address, Area, Condition, Layout, Overlay, Rule};
use docmoat_model::style::{Paint, Rgb};

use super::styles::{Colour, Styles};

/// The parts of a table, each of which lies over those after it.
pub const PARTS: [&str; 9] = [
    "totalRow",
    "headerRow",
    "firstColumn",
    "lastColumn",
    "firstRowStripe",
    "secondRowStripe",
    "firstColumnStripe",
    "secondColumnStripe",
    "wholeTable",
];
/// The built-in styles come in sets: one in the colour of text, and one for each accent.
const STYLES_IN_SET: usize = 7;
const FIRST_ACCENT: usize = 4;

/// The index of each part's differences.
pub type CustomStyle = [Option<usize>; PARTS.len()];

#[derive(Default)]
pub struct Table {
    pub area: Option<Area>,
    pub header_rows: u32,
    pub total_rows: u32,
    pub style: String,
    /// Whether it shows its first column, its last, stripes of rows and stripes of columns.
    pub switches: [bool; 4],
}

impl Table {
    pub fn paint(&self, styles: &Styles, layout: &mut Layout) -> Option<()> {
        if self.header_rows > 0 {
            layout.head_row(self.area?.first.row);
        }
        let overlays = match styles.table_styles.get(&self.style) {
            Some(custom) => custom.map(|index| styles.overlays.get(index?).cloned()),
            None => built_in(&self.style, styles)?,
        };
        let (Area { first, last }, [has_first, has_last, row_stripes, column_stripes]) = (self.area?, self.switches);
        let rows = |from: u32, to: u32| {
            (from <= to).then_some(Area { first: Address { row: from, ..first }, last: Address { row: to, ..last } })
        };
        let column = |column| Area { first: Address { column, ..first }, last: Address { column, ..last } };
        let (top, bottom) = (first.row.saturating_add(self.header_rows), last.row.saturating_sub(self.total_rows));
        let striped = |is_on: bool| if is_on { rows(top, bottom) } else { None };
        let areas = [
            rows(bottom.saturating_add(1), last.row),
            rows(first.row, top - 1),
            has_first.then(|| column(first.column)),
            has_last.then(|| column(last.column)),
            striped(row_stripes),
            striped(row_stripes),
            striped(column_stripes),
            striped(column_stripes),
            self.area,
        ];
        for ((name, area), overlay) in PARTS.iter().zip(areas).zip(overlays) {
            let Some((area, overlay)) = area.zip(overlay) else { continue };
            // Stripes move as rows are sorted and filtered, so a cell must be legible both on one and off it.
            let condition = if name.ends_with("Stripe") { Condition::unsettled() } else { Condition::always() };
            layout.conditions.add(&[area], Rule { is_beneath: true, ..Rule::new(condition, overlay, first) });
        }
        Some(())
    }
}

fn built_in(name: &str, styles: &Styles) -> Option<[Option<Overlay>; PARTS.len()]> {
    let (weight, number) =
        name.strip_prefix("TableStyle")?.split_at(name.find(char::is_numeric)?.checked_sub("TableStyle".len())?);
    let index = number.parse::<usize>().ok()?.checked_sub(1)?;
    let (set, number) = (index / STYLES_IN_SET, index % STYLES_IN_SET);
    let tinted = |number: usize, tint: f32| {
        let slot = if number == 0 { 1 } else { FIRST_ACCENT + number - 1 };
        let colour = styles.palette.resolve(Colour::Theme(slot, tint));
        // Without a theme there is only black to go by.
        colour.unwrap_or_else(|| Rgb::BLACK.with_lightness(1.0 - tint.abs(), tint.max(0.0)))
    };
    let plain = |fill: Rgb| Some(Overlay { fill: Some(Paint::Colour(fill)), ..Overlay::default() });
    let reversed = |fill: Rgb| Some(Overlay { ink: Some(Paint::WHITE), ..plain(fill)? });
    let paired = (2 * number).saturating_sub(1);
    let (strong, pale, mid) = (reversed(tinted(number, 0.0)), plain(tinted(number, 0.8)), plain(tinted(number, 0.6)));
    let [total, header, column, stripe, whole] = match (weight, set) {
        ("Light", 1) => [None, strong, None, None, None],
        ("Light", _) => [None, None, None, pale, None],
        ("Medium", 0) => [None, strong, None, pale, None],
        ("Medium", 1) => [strong.clone(), strong.clone(), strong, mid, pale],
        ("Medium", 2) => [None, strong.clone(), strong, plain(tinted(0, 0.85)), None],
        ("Medium", _) => [None, None, None, mid, pale],
        ("Dark", 0) => {
            let shade = |tint: f32| reversed(tinted(number, if number == 0 { 0.45 + tint / 2.0 } else { tint }));
            [shade(-0.5), reversed(tinted(0, 0.0)), shade(-0.25), shade(-0.25), shade(0.0)]
        }
        _ => [None, reversed(tinted(2 * number, 0.0)), None, plain(tinted(paired, 0.6)), plain(tinted(paired, 0.8))],
    };
    Some([total, header, column.clone(), column, stripe.clone(), None, stripe, None, whole])
}
