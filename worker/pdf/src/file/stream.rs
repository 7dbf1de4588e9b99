//! Decodes streams within the expansion limit, which the parser's own filters do not know.

use std::borrow::Cow;

use docmoat_model::{Job, Result};
use docmoat_protocol::Limit;
use flate2::{Decompress, FlushDecompress, Status};
use hayro_syntax::Filter;
use hayro_syntax::object::{Array, Dict, Object, Stream};
use weezl::{BitOrder, LzwStatus};

use crate::lexer::{is_blank, unhex};

/// Past this size, the rest of a stream is counted before it is kept, so that a bomb meets the limit before it fills memory.
const UNCHECKED_BYTES: usize = 16 << 20;
const MOST_FILTERS: usize = 8;

pub struct Decoded<'a> {
    pub bytes: Cow<'a, [u8]>,
    /// False if damage ended it early.
    pub is_whole: bool,
}

pub fn decode<'a>(stream: &Stream<'a>, job: &Job) -> Result<Decoded<'a>> {
    decode_start(stream, usize::MAX, job)
}

/// As [`decode`], but may stop once it has `enough` bytes.
pub fn decode_start<'a>(stream: &Stream<'a>, enough: usize, job: &Job) -> Result<Decoded<'a>> {
    let (filters, parameters) = (stream.filters(), parameters(stream.dict()));
    let is_predicted = parameters.iter().any(|dict| dict.get::<u8>("Predictor").is_some_and(|kind| kind > 1));
    let mut decoded = Decoded { bytes: stream.raw_data(), is_whole: true };
    if filters.is_empty() {
        // A stream that many pages share expands the file as surely as compression does.
        job.expand(decoded.bytes.len() as u64)?;
    }
    for (index, filter) in filters.iter().enumerate() {
        let input = &*decoded.bytes;
        let is_last = index + 1 == filters.len() && !is_predicted;
        let enough = if is_last { enough } else { usize::MAX };
        if matches!(filter, Filter::Ascii85Decode | Filter::AsciiHexDecode) {
            job.expand(input.len() as u64)?;
        }
        let (bytes, progress) = match filter {
            _ if index == MOST_FILTERS => return Ok(Decoded { bytes: Cow::default(), is_whole: false }),
            Filter::Crypt => continue,
            Filter::FlateDecode => expand(|| inflater(input), input.len(), enough, job)?,
            Filter::LzwDecode => {
                let is_early = parameters.iter().all(|dict| dict.get::<u8>("EarlyChange") != Some(0));
                expand(|| lzw(input, is_early), input.len(), enough, job)?
            }
            Filter::RunLengthDecode => expand(|| run_lengths(input), input.len(), enough, job)?,
            Filter::Ascii85Decode => ascii85(input),
            Filter::AsciiHexDecode => {
                let mut bytes = Vec::new();
                unhex(input.split(|&byte| byte == b'>').next().unwrap_or_default(), &mut bytes);
                (bytes, if input.contains(&b'>') { Progress::Done } else { Progress::Unended })
            }
            _ => (Vec::new(), Progress::Damaged),
        };
        // Some writers leave out an end mark, which is harmless if a later filter finds its own.
        let may_be_cut = progress == Progress::Unended && is_last && !input.trim_ascii().is_empty();
        let is_whole = progress != Progress::Damaged && !may_be_cut;
        decoded = Decoded { bytes: bytes.into(), is_whole: is_whole && decoded.is_whole };
    }
    if is_predicted {
        // Rare outside pictures, and by now known to be within the limit.
        let bytes = if decoded.is_whole { stream.decoded_data().ok() } else { None };
        decoded = Decoded { is_whole: bytes.is_some(), bytes: bytes.unwrap_or_default() };
    }
    Ok(decoded)
}

fn parameters<'a>(dict: &Dict<'a>) -> Vec<Dict<'a>> {
    let dicts = |array: Array<'a>| array.iter::<Object>().take(MOST_FILTERS).filter_map(Object::into_dict).collect();
    match dict.get::<Object>("DecodeParms") {
        Some(Object::Dict(only)) => vec![only],
        Some(Object::Array(array)) => dicts(array),
        _ => Vec::new(),
    }
}

/// How a decoder stands after it has been given room to write.
#[derive(Clone, Copy, PartialEq)]
enum Progress {
    More,
    Done,
    /// The input ran out before its end mark.
    Unended,
    Damaged,
}

/// Runs a decoder that `start` makes. A decoder writes into its argument and says how much.
fn expand<D>(start: impl Fn() -> D, input_bytes: usize, enough: usize, job: &Job) -> Result<(Vec<u8>, Progress)>
where
    D: FnMut(&mut [u8]) -> (usize, Progress),
{
    let (mut decoder, mut bytes, mut length) = (start(), Vec::new(), 0);
    let mut room = (4 * input_bytes).min(enough).clamp(4096, UNCHECKED_BYTES / 2);
    let mut whole_length = None;
    loop {
        bytes.resize(length + room, 0);
        let (written, progress) = decoder(&mut bytes[length..]);
        job.expand(written as u64)?;
        length += written;
        if progress != Progress::More || length >= enough {
            bytes.truncate(length);
            return Ok((bytes, progress));
        }
        if length > UNCHECKED_BYTES && whole_length.is_none() {
            whole_length = Some(measure(start(), job.expansion_left().saturating_add(length as u64))?);
        }
        room = whole_length.map_or(length, |whole| whole.min(enough).saturating_sub(length)) + 4096;
        bytes.reserve_exact((length + room).saturating_sub(bytes.len()));
    }
}

fn measure(mut decoder: impl FnMut(&mut [u8]) -> (usize, Progress), most: u64) -> Result<usize> {
    let (mut scratch, mut length) = (vec![0; 256 << 10], 0);
    loop {
        let (written, progress) = decoder(&mut scratch);
        length += written;
        if length as u64 > most {
            return Err(Limit::Expansion.into());
        } else if progress != Progress::More {
            return Ok(length);
        }
    }
}

/// Skips the zlib header and ignores the checksum: writers get both wrong, and viewers do not mind.
fn inflater(input: &[u8]) -> impl FnMut(&mut [u8]) -> (usize, Progress) {
    let input = match input.trim_ascii_start() {
        [method, _, rest @ ..] if method & 0x8F == 8 => rest,
        raw => raw,
    };
    let mut state = Decompress::new(false);
    move |out| {
        let before = state.total_out();
        let status = state.decompress(&input[state.total_in() as usize..], out, FlushDecompress::None);
        let written = (state.total_out() - before) as usize;
        let progress = match status {
            Ok(Status::StreamEnd) => Progress::Done,
            Ok(_) if written == out.len() => Progress::More,
            // Flushed and never finished, which loses nothing.
            Ok(_) if input.is_empty() || input.ends_with(&[0, 0, 0xFF, 0xFF]) => Progress::Done,
            _ => Progress::Damaged,
        };
        (written, progress)
    }
}

fn lzw(mut input: &[u8], is_early: bool) -> impl FnMut(&mut [u8]) -> (usize, Progress) {
    let new = if is_early { weezl::decode::Decoder::with_tiff_size_switch } else { weezl::decode::Decoder::new };
    let mut state = new(BitOrder::Msb, 8);
    move |out| {
        let mut written = 0;
        while written < out.len() {
            let step = state.decode_bytes(input, &mut out[written..]);
            input = &input[step.consumed_in..];
            written += step.consumed_out;
            match step.status {
                Ok(LzwStatus::Ok) => {}
                Ok(LzwStatus::Done) => return (written, Progress::Done),
                // It says this whenever it took no input, though it may have written codes that it held.
                Ok(LzwStatus::NoProgress) if step.consumed_out > 0 => {}
                Ok(LzwStatus::NoProgress) => return (written, Progress::Unended),
                Err(_) => return (written, Progress::Damaged),
            }
        }
        (written, Progress::More)
    }
}

fn run_lengths(mut input: &[u8]) -> impl FnMut(&mut [u8]) -> (usize, Progress) {
    const LONGEST_RUN: usize = 128;
    move |out| {
        let mut written = 0;
        while written + LONGEST_RUN <= out.len() {
            let length = match *input {
                [] => return (written, Progress::Unended),
                [128, ..] => return (written, Progress::Done),
                [count @ 129..=255, byte, ..] => {
                    let length = 257 - usize::from(count);
                    out[written..][..length].fill(byte);
                    input = &input[2..];
                    length
                }
                [count, ref rest @ ..] => {
                    let Some((run, rest)) = rest.split_at_checked(usize::from(count) + 1) else {
                        return (written, Progress::Damaged);
                    };
                    out[written..][..run.len()].copy_from_slice(run);
                    input = rest;
                    run.len()
                }
            };
            written += length;
        }
        (written, Progress::More)
    }
}

fn ascii85(input: &[u8]) -> (Vec<u8>, Progress) {
    let word = |group: &[u8]| {
        let padded = group.iter().chain(&[84; 4]).take(5);
        padded.fold(0_u32, |word, &digit| word.wrapping_mul(85).wrapping_add(digit.into())).to_be_bytes()
    };
    let (mut bytes, mut group) = (Vec::new(), Vec::with_capacity(5));
    let input = input.strip_prefix(b"<~").unwrap_or(input);
    for &byte in input.iter().filter(|&&byte| !is_blank(byte)) {
        match byte {
            b'~' => break,
            b'z' => bytes.extend([0; 4]),
            b'!'..=b'u' => group.push(byte - b'!'),
            _ => return (bytes, Progress::Damaged),
        }
        if group.len() == 5 {
            bytes.extend(word(&group));
            group.clear();
        }
    }
    bytes.extend(&word(&group)[..group.len().saturating_sub(1)]);
    (bytes, if input.contains(&b'~') { Progress::Done } else { Progress::Unended })
}
