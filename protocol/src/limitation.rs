//! What a reading leaves out or cannot vouch for.

use serde::{Deserialize, Serialize};

use crate::named::named_enum;

named_enum! {
    /// A kind of thing that a reading leaves out or cannot vouch for.
    #[non_exhaustive]
    LimitationCode {
        /// `detail` is how many, or 0 if they were not counted.
        PicturesNotRead = "pictures_not_read",
        /// Controls, sound, video and linked objects.
        ObjectsNotRead = "embedded_objects_not_read",
        MacrosNotRead = "macros_not_read",
        ScriptsNotRead = "scripts_not_read",
        /// A worker sends it wherever there are some, and the supervisor drops it if it reads them.
        AttachmentsNotRead = "attachments_not_read",
        XfaNotRead = "xfa_not_read",
        ChartsNotRead = "charts_not_read",
        /// Content that lives in another file or at an address.
        ExternalContentNotRead = "external_content_not_read",
        /// A part such as the footnotes, a font or a chart is missing or damaged.
        PartUnreadable = "part_unreadable",
        SectionFailed = "section_failed",
        ScanNotRead = "scan_not_read",
        DrawingNotRead = "drawing_not_read",
        UndecodableGlyphs = "undecodable_glyphs",
        /// `detail` is how many characters, or 0 for an attachment.
        ConcealedTextWithheld = "concealed_text_withheld",
        TextLayerUnverified = "text_layer_unverified",
        /// The file's structure was damaged and has been rebuilt, perhaps not wholly.
        DamageRepaired = "damage_repaired",
        FormulaWithoutValue = "formula_without_value",
        /// A stored formula could not be put into words. Its value is given.
        FormulaNotRead = "formula_not_read",
        /// A number is shown plainly, because its format could not be applied.
        NumberFormatNotApplied = "number_format_not_applied",
        TrackedChangesAccepted = "tracked_changes_accepted",
        /// `detail` is the separator's byte.
        DelimiterAssumed = "delimiter_assumed",
        /// A formula, stored value, link or table was longer or wider than the protocol carries.
        DetailCut = "detail_cut",
        /// An animation's later frames, or the other pictures of a burst.
        FramesNotRead = "frames_not_read",
        /// `detail` is the model's mean confidence, in percent.
        OcrUnverified = "ocr_unverified",
        OcrIllegible = "ocr_illegible",
        /// The supervisor adds this one, when time runs out between two pages.
        OcrUnfinished = "ocr_unfinished",
        FontNotDrawn = "font_not_drawn",
        /// A picture is missing from a drawn page.
        PartNotDrawn = "part_not_drawn",
        /// A picture has fewer pixels than its zoom asks for.
        ScaledDown = "scaled_down",
        /// Word's `LISTNUM` and `AUTONUM` fields, whose numbers are not stored.
        NumberFieldsNotRead = "number_fields_not_read",
        /// The supervisor adds this one, when a section's image could not be made.
        ImageNotAttached = "image_not_attached",
        /// A page's style sheets were too many to match, so text that they hide may be delivered.
        StylesNotApplied = "styles_not_applied",
        /// What an Outlook appointment, contact or task has beyond a mail's fields.
        ItemFieldsNotRead = "item_fields_not_read",
        /// Bytes that do not fit a text's encoding stand as U+FFFD.
        UndecodableBytes = "undecodable_bytes",
        /// The supervisor adds this one, for a client to which a document with no text is no failure.
        NoText = "no_text",
        /// The supervisor adds this one, when it cuts the text for a client that cannot read on.
        WriteLimitReached = "write_limit_reached",
        /// The supervisor adds this one, with the error.
        AttachmentFailed = "attachment_failed",
        /// Running heads, menus and the like were left out, as the request asked.
        MainContentOnly = "main_content_only",
        /// Lines are in a script that none of the OCR models knows.
        OcrUnknownScript = "ocr_unknown_script",
        /// The supervisor adds this one.
        OcrOutOfMemory = "ocr_out_of_memory",
        /// The supervisor adds this one. `detail` says which option.
        OptionNotApplied = "option_not_applied",
    }
}

impl LimitationCode {
    /// Whether it may come many times, with details that add up. A reply that ends early then has the count so far.
    pub const fn adds_up(self) -> bool {
        matches!(self, Self::ConcealedTextWithheld | Self::PicturesNotRead)
    }

    /// Whether it makes the extraction partial.
    pub const fn is_loss(self) -> bool {
        !matches!(
            self,
            Self::TextLayerUnverified
                | Self::NumberFormatNotApplied
                | Self::TrackedChangesAccepted
                | Self::DelimiterAssumed
                | Self::OcrUnverified
                | Self::StylesNotApplied
                | Self::ScaledDown
                | Self::NoText
                | Self::OptionNotApplied
                | Self::MainContentOnly
        )
    }
}

/// Applies to the open section, or to the whole document if none is open.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Limitation {
    pub code: LimitationCode,
    /// A number whose meaning the code gives, or 0.
    pub detail: u32,
}
