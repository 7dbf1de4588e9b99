//! Frames as bytes: a little-endian 32-bit length, then that many bytes of value.

use bincode::config::{self, Config};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Violation, caps};

pub const HEADER_BYTES: usize = 4;
/// The variants `Failure` and `End`.
const LAST_FRAMES: [u8; 2] = [0, 8];

/// Bincode charges each integer its size in memory, at most eight times its size on the wire.
/// The limit stops a string from claiming a length that no frame could hold.
fn wire() -> impl Config {
    config::standard().with_limit::<{ 8 * caps::FRAME_BYTES }>()
}

/// Appends `value` to `out` as one frame.
pub fn encode<T: Serialize>(value: &T, out: &mut Vec<u8>) {
    let header = out.len();
    out.extend_from_slice(&[0; HEADER_BYTES]);
    let length = bincode::serde::encode_into_std_write(value, out, wire()).expect("every frame type encodes");
    out[header..header + HEADER_BYTES].copy_from_slice(&(length as u32).to_le_bytes());
}

/// The length of the value that follows `header`.
pub fn payload_length(header: [u8; HEADER_BYTES]) -> Result<usize, Violation> {
    let length = u32::from_le_bytes(header) as usize;
    Violation::unless((1..=caps::FRAME_BYTES).contains(&length), "a frame's length is 0 or over 1 MiB")?;
    Ok(length)
}

/// Decodes a frame's value, which must fill `payload` exactly.
pub fn decode<T: DeserializeOwned>(payload: &[u8]) -> Result<T, Violation> {
    match bincode::serde::borrow_decode_from_slice(payload, wire()) {
        Ok((value, used)) if used == payload.len() => Ok(value),
        _ => Err(Violation("a frame does not decode")),
    }
}

/// Decodes the frame at the start of `bytes` and gives its size, or `None` if it is not all there yet.
pub fn next<T: DeserializeOwned>(bytes: &[u8]) -> Result<Option<(T, usize)>, Violation> {
    let Some((header, rest)) = bytes.split_first_chunk() else { return Ok(None) };
    let Some(payload) = rest.get(..payload_length(*header)?) else { return Ok(None) };
    Ok(Some((decode(payload)?, HEADER_BYTES + payload.len())))
}

/// The size of the frame at the start of `bytes` and whether it is `End` or `Failure`, without decoding it.
pub fn skim(bytes: &[u8]) -> Result<Option<(usize, bool)>, Violation> {
    let Some((header, rest)) = bytes.split_first_chunk() else { return Ok(None) };
    let payload = rest.get(..payload_length(*header)?);
    Ok(payload.map(|payload| (HEADER_BYTES + payload.len(), LAST_FRAMES.contains(&payload[0]))))
}

/// The version with which a setup's payload starts, whatever follows it.
pub fn leading_version(payload: &[u8]) -> Option<u32> {
    bincode::serde::borrow_decode_from_slice(payload, wire()).ok().map(|(version, _)| version)
}
