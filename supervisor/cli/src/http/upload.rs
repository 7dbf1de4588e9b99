//! Takes in a request's body, within the input limit, and undoes what HTTP wrapped it in.

use std::convert::Infallible;
use std::io::Read;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use docmoat_supervisor::internal::{Result, Slot};
use docmoat_supervisor::{Error, ErrorCode, Limits};
use flate2::read::MultiGzDecoder;
use http_body_util::BodyExt;
use hyper::HeaderMap;
use hyper::body::{Body, Incoming};
use hyper::header::{CONTENT_ENCODING, CONTENT_TYPE, EXPECT};
use tokio::runtime::Handle;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::{timeout, timeout_at};

use super::pace::Pace;
use crate::caps::{LEAST_KIB_PER_SECOND, LONGEST_QUEUE_TIME, LONGEST_STALL};
use crate::service::within;

/// How long the rest of a refused upload is read and dropped.
const LINGER: Duration = Duration::from_secs(5);

/// Of a file that is too large, this much of each end is enough to tell what it is. Archives list their parts at either.
const END_BYTES: usize = 1 << 20;

/// Enough for several that are cut out, however low the input limit is.
const LEAST_ROOM_BYTES: u64 = 16 << 20;
const ROOM_CHECK_PERIOD: Duration = Duration::from_millis(50);
/// A client can declare a size that it never sends.
const MOST_RESERVED_BYTES: u64 = 4 << 20;

/// What becomes of a body that is over the input limit.
#[derive(Clone, Copy, PartialEq)]
pub enum Excess {
    Refused,
    /// Only its two ends are kept.
    CutOut,
}

impl Excess {
    fn most_bytes(self, limits: &Limits) -> u64 {
        if self == Self::CutOut { limits.max_input.max(4 * END_BYTES as u64) } else { limits.max_input }
    }
}

/// The memory for uploads, in KiB. One takes it as its bytes arrive, so a slow client holds only what it has sent.
pub struct Room {
    free: Arc<Semaphore>,
    size: u32,
}

/// An upload with its share of the room, which it gives back when it is dropped.
pub struct Received {
    bytes: Vec<u8>,
    share: Option<OwnedSemaphorePermit>,
}

impl AsRef<[u8]> for Received {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

impl Received {
    /// For a holder that has a bound of its own.
    pub fn into_bytes(mut self) -> Bytes {
        self.bytes.shrink_to_fit();
        self.bytes.into()
    }
}

impl Room {
    pub fn new(bytes: u64) -> Self {
        let size = bytes.max(LEAST_ROOM_BYTES).div_ceil(1024).min(u32::MAX.into()) as u32;
        Self { free: Arc::new(Semaphore::new(size as usize)), size }
    }

    pub fn used_bytes(&self) -> usize {
        1024 * (self.size as usize - self.free.available_permits())
    }

    /// For a client that does not try again. It takes nothing yet.
    pub async fn wait_for(&self, body: &Pending) -> Result {
        let wanted = body.declared_size().div_ceil(1024).min(self.size.into()) as u32;
        let deadline = tokio::time::Instant::now() + LONGEST_QUEUE_TIME;
        while self.free.available_permits() < wanted as usize {
            if tokio::time::Instant::now() > deadline {
                return Err(no_room());
            }
            tokio::time::sleep(ROOM_CHECK_PERIOD).await;
        }
        Ok(())
    }

    fn grow(&self, upload: &mut Received, bytes: usize) -> Result {
        let missing =
            bytes.div_ceil(1024).saturating_sub(upload.share.as_ref().map_or(0, OwnedSemaphorePermit::num_permits));
        let more = self.free.clone().try_acquire_many_owned(missing as u32).map_err(|_| no_room())?;
        match &mut upload.share {
            Some(share) => share.merge(more),
            None => upload.share = Some(more),
        }
        Ok(())
    }
}

fn no_room() -> Error {
    ErrorCode::Busy.error("The memory for uploads is in use.", "Try again in a moment, or raise --workers.")
}

pub struct Pending {
    body: Option<Incoming>,
    /// The client sends nothing until the body is asked for.
    awaits_leave: bool,
}

impl Pending {
    pub fn new(body: Incoming, headers: &HeaderMap) -> Self {
        Self { body: Some(body), awaits_leave: headers.contains_key(EXPECT) }
    }

    fn declared_size(&self) -> u64 {
        self.body.as_ref().map_or(0, |body| body.size_hint().lower())
    }

    pub fn is_empty(&self) -> bool {
        self.body.as_ref().is_none_or(Incoming::is_end_stream)
    }

    pub fn check_declared_size(&self, limits: &Limits) -> Result {
        Error::unless_input_fits(self.declared_size(), limits)
    }

    pub async fn receive(&mut self, room: &Room, limits: &Limits, excess: Excess) -> Result<Received> {
        let (most_bytes, reserved) = (excess.most_bytes(limits), self.declared_size().min(MOST_RESERVED_BYTES));
        let mut upload = Received { bytes: Vec::with_capacity(reserved as usize), share: None };
        let Some(body) = &mut self.body else { return Ok(upload) };
        self.awaits_leave = false;
        let mut pace = Pace::new(limits.timeout);
        loop {
            let frame = match timeout_at(pace.deadline, body.frame()).await {
                Ok(None) => return Ok(upload),
                Ok(Some(Ok(frame))) => frame,
                Ok(Some(Err(_))) => return Err(bad("The upload ended early.", "Send the whole file.")),
                Err(_) => {
                    self.body = None;
                    let stall = LONGEST_STALL.as_secs();
                    let hint = format!(
                        "Send at least {LEAST_KIB_PER_SECOND} KiB a second, pause for under {stall} s, and finish within --timeout."
                    );
                    return Err(ErrorCode::Timeout.error("The upload was too slow.", hint));
                }
            };
            let chunk = frame.into_data().unwrap_or_default();
            let (size, bytes) = ((upload.bytes.len() + chunk.len()) as u64, &mut upload.bytes);
            if excess == Excess::Refused {
                Error::unless_input_fits(size, limits)?;
            } else if size > most_bytes {
                bytes.drain(END_BYTES..bytes.len() - END_BYTES);
            }
            pace.moved(chunk.len());
            let length = bytes.len() + chunk.len();
            room.grow(&mut upload, length)?;
            upload.bytes.extend_from_slice(&chunk);
        }
    }

    /// Reads and drops what is left, for as long as an upload may take. It needs no slot.
    pub async fn skip_rest(&mut self, limits: &Limits) {
        let Some(mut body) = self.body.take_if(|_| !self.awaits_leave) else { return };
        let mut pace = Pace::new(limits.timeout);
        while let Ok(Some(Ok(frame))) = timeout_at(pace.deadline, body.frame()).await {
            pace.moved(frame.data_ref().map_or(0, Bytes::len));
        }
    }

    /// Many clients read no reply until they have sent all, and closing on them would show as a reset.
    pub fn discard_rest(self) {
        if let Some(mut body) = self.body.filter(|body| !self.awaits_leave && !body.is_end_stream()) {
            tokio::spawn(timeout(LINGER, async move { while let Some(Ok(_)) = body.frame().await {} }));
        }
    }
}

fn bad(message: &str, hint: &str) -> Error {
    ErrorCode::BadRequest.error(message, hint)
}

pub fn is_gzip(headers: &HeaderMap) -> Result<bool> {
    match headers.get(CONTENT_ENCODING).map(|coding| coding.as_bytes().to_ascii_lowercase()).as_deref() {
        None | Some(b"identity") => Ok(false),
        Some(b"gzip" | b"x-gzip") => Ok(true),
        Some(_) => Err(bad("The body has an unknown Content-Encoding.", "Send it as it is, or with gzip.")),
    }
}

pub async fn unzipped(slot: Slot, upload: Received, limits: Limits, excess: Excess) -> Result<(Slot, Bytes)> {
    within(slot, move || gunzip(&upload.bytes, &limits, excess)).await
}

fn gunzip(bytes: &[u8], limits: &Limits, excess: Excess) -> Result<Bytes> {
    let mut plain = Vec::new();
    let outcome = MultiGzDecoder::new(bytes).take(excess.most_bytes(limits).saturating_add(1)).read_to_end(&mut plain);
    match outcome {
        // The stream may have lost its middle, and its start still tells what the file is.
        _ if excess == Excess::CutOut && !plain.is_empty() => Ok(plain.into()),
        Err(_) => Err(bad("The body is not valid gzip.", "Compress it, or leave out Content-Encoding.")),
        Ok(size) => Error::unless_input_fits(size as u64, limits).map(|()| plain.into()),
    }
}

pub fn form_boundary(headers: &HeaderMap) -> Option<String> {
    multer::parse_boundary(headers.get(CONTENT_TYPE)?.to_str().ok()?).ok()
}

/// A form's first part, with its headers.
pub async fn first_part(slot: Slot, form: Bytes, headers: &HeaderMap) -> Result<(Slot, (HeaderMap, Bytes))> {
    let not_a_form = || bad("The body is not a multipart form with a file in it.", "Send the file as the first part.");
    let boundary = form_boundary(headers).ok_or_else(not_a_form)?;
    let part = async move {
        let mut form = multer::Multipart::new(futures_util::stream::iter([Ok::<_, Infallible>(form)]), boundary);
        let part = form.next_field().await.ok()??;
        Some((part.headers().clone(), part.bytes().await.ok()?))
    };
    within(slot, move || Handle::current().block_on(part).ok_or_else(not_a_form)).await
}
