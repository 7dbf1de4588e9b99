//! The flags that the command line and the query parameters share, beside those that are the supervisor's options.

use std::time::Duration;

use bytesize::ByteSize;
use clap::{Args, ValueEnum, value_parser};
use docmoat_supervisor::internal::LONGEST_TIMEOUT;
use docmoat_supervisor::{AttachmentNumber, Limits, Options};

/// The part of [`Options`] that bears on rendering.
#[derive(Args)]
#[command(about = None, long_about = None)]
pub struct Source {
    /// Draw from this attachment: 2, or 2.1 for one within that
    #[arg(long, value_name = "NUMBER", value_parser = AttachmentNumber::parse)]
    attachment: Option<AttachmentNumber>,
}

impl From<Source> for Options {
    fn from(source: Source) -> Self {
        let mut options = Self::default();
        options.nested_attachment = source.attachment;
        options
    }
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Preset {
    Default,
    Strict,
}

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Limits")]
pub struct LimitFlags {
    /// The set of limits that the flags below change
    #[arg(long, env = "DOCMOAT_LIMITS", value_name = "SET")]
    pub limits: Option<Preset>,
    /// Largest document [default: 100MiB, strict: 8MiB]
    #[arg(long, env = "DOCMOAT_MAX_INPUT", value_name = "SIZE", value_parser = parse_size)]
    max_input: Option<u64>,
    /// Most that a worker may send [default: 256MiB, strict: 4MiB]
    #[arg(long, env = "DOCMOAT_MAX_OUTPUT", value_name = "SIZE", value_parser = parse_size)]
    max_output: Option<u64>,
    /// A worker's memory [default: 512MiB, strict: 256MiB]
    #[arg(long, env = "DOCMOAT_MAX_MEMORY", value_name = "SIZE", value_parser = parse_size)]
    max_memory: Option<u64>,
    /// Wall-clock time for one document [default: 45]
    #[arg(long, env = "DOCMOAT_TIMEOUT", value_name = "SECONDS", value_parser = parse_seconds)]
    timeout: Option<Duration>,
    /// Further time for a document's OCR [default: 1800, strict: 120]
    #[arg(long, env = "DOCMOAT_OCR_TIMEOUT", value_name = "SECONDS", value_parser = parse_seconds)]
    ocr_timeout: Option<Duration>,
    /// Most pages, sheets or slides [default: 10000, strict: 500]
    #[arg(long, env = "DOCMOAT_MAX_SECTIONS", value_name = "N", value_parser = value_parser!(u32).range(1..))]
    max_sections: Option<u32>,
    /// Most entries in an archive, and attachments in all [default: 20000, strict: 2000]
    #[arg(long, env = "DOCMOAT_MAX_ENTRIES", value_name = "N", value_parser = value_parser!(u32).range(1..))]
    max_entries: Option<u32>,
    /// Most that a document may decompress to [default: 1GiB, strict: 32MiB]
    #[arg(long, env = "DOCMOAT_MAX_EXPANSION", value_name = "SIZE", value_parser = parse_size)]
    max_expansion: Option<u64>,
    /// Deepest nesting of XML [default: 256, strict: 128]
    #[arg(long, env = "DOCMOAT_MAX_DEPTH", value_name = "N", value_parser = value_parser!(u32).range(1..))]
    max_depth: Option<u32>,
    /// Most pixels in a picture [default: 128000000, strict: 52000000]
    #[arg(long, env = "DOCMOAT_MAX_PIXELS", value_name = "N", value_parser = value_parser!(u32).range(1..))]
    max_pixels: Option<u32>,
    /// Most levels of attachments within attachments, of which 32 are the most that count [default: 8]
    #[arg(long, env = "DOCMOAT_MAX_NESTING", value_name = "N", value_parser = value_parser!(u32).range(1..))]
    max_nesting: Option<u32>,
}

impl LimitFlags {
    /// A server's `ceiling` gives each limit for which there is neither a flag nor a preset, and none can pass it.
    pub fn resolve(&self, ceiling: Option<&Limits>) -> Limits {
        let mut limits = match self.limits {
            Some(Preset::Default) => Limits::default(),
            Some(Preset::Strict) => Limits::strict(),
            None => ceiling.copied().unwrap_or_default(),
        };
        set(&mut limits.max_input, self.max_input, ceiling.map(|it| it.max_input));
        set(&mut limits.max_output, self.max_output, ceiling.map(|it| it.max_output));
        set(&mut limits.max_memory, self.max_memory, ceiling.map(|it| it.max_memory));
        set(&mut limits.timeout, self.timeout, ceiling.map(|it| it.timeout));
        set(&mut limits.ocr_timeout, self.ocr_timeout, ceiling.map(|it| it.ocr_timeout));
        set(&mut limits.max_sections, self.max_sections, ceiling.map(|it| it.max_sections));
        set(&mut limits.max_entries, self.max_entries, ceiling.map(|it| it.max_entries));
        set(&mut limits.max_expansion, self.max_expansion, ceiling.map(|it| it.max_expansion));
        set(&mut limits.max_depth, self.max_depth, ceiling.map(|it| it.max_depth));
        set(&mut limits.max_pixels, self.max_pixels, ceiling.map(|it| it.max_pixels));
        set(&mut limits.max_nesting, self.max_nesting, ceiling.map(|it| it.max_nesting));
        limits
    }
}

fn set<T: Ord + Copy>(limit: &mut T, flag: Option<T>, ceiling: Option<T>) {
    let asked = flag.unwrap_or(*limit);
    *limit = ceiling.map_or(asked, |ceiling| ceiling.min(asked));
}

pub fn parse_size(text: &str) -> Result<u64, &'static str> {
    text.parse().map(|size: ByteSize| size.as_u64()).map_err(|_| "expected a size, such as 4096, 500kB or 8MiB")
}

pub fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.filter(|time| !time.is_zero() && *time <= LONGEST_TIMEOUT).ok_or("expected seconds above 0, up to a week")
}
