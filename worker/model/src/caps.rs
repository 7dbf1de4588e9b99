//! The readers' fixed caps that a real document can meet. Those that a user can set are in the job's limits.

/// Documents or framed pages, one within another. Deeper ones are reported as not read.
pub const NESTED_DOCUMENTS: u32 = 3;
/// A box may hold a note that has a comment, and so on. Each level may scan its content again, so few are read.
pub const NESTED_ASIDES: usize = 24;
/// Each quotation adds a sign to every line within it, so deeper ones add none.
pub const NESTED_QUOTATIONS: u8 = 8;
/// Rows that wait while a merged cell's height is unknown. Then the merge ends and they go out.
pub const HELD_ROWS: usize = 1_000;
/// Lines in a monospaced face that wait to be judged together. A longer listing is several blocks.
pub const HELD_LINES: usize = 2_000;
/// Blocks that wait in case a later shape touches them. If they take up less than two pages, the pages are worked out.
pub const HELD_BLOCKS: usize = 10_000;
/// Lines and shapes of headers and footers that are set again for pages of another size. Then all later text is withheld.
pub const MARGIN_STEPS: usize = 5_000_000;
/// Rows that fix a table's columns, where a format stores only the edges of cells.
pub const ROWS_FOR_COLUMNS: usize = 500;
/// Layers looked at to settle the texts of one page, beyond what each text may take. Then a text that needs more is withheld.
pub const SCENE_STEPS: usize = 50_000_000;
pub const SCENE_STEPS_FOR_TEXT: usize = 2_000;
/// Rules and cells looked at for one sheet's conditional formats, beyond what each cell may take. Then they are unsettled.
pub const CONDITION_STEPS: usize = 50_000_000;
pub const CONDITION_STEPS_FOR_CELL: usize = 256;
/// Filled cells that are kept for the boxes which float over them. Further ones count as bare paper.
pub const FILLS_BELOW_BOXES: usize = 100_000;
/// Cutting a slide into columns takes more than linear time, so one with more shapes is read from the top down.
pub const SHAPES_IN_COLUMNS: usize = 200;
/// What a chart's object, or the sheets that it draws on, may take. They are held whole.
pub const CHART_BYTES: u64 = 32 << 20;
/// Far more than the densest map or timetable has on a page. What is drawn after that is not kept.
pub const PAGE_GLYPHS: usize = 1_000_000;
pub const PAGE_GRAPHICS: usize = 200_000;
/// Rounds of hashing for a password: the ceiling of Office's standard, and over ten times what any program asks for.
pub const PASSWORD_ROUNDS: u32 = 10_000_000;
pub const ARGON2_PASSES: u32 = 32;
