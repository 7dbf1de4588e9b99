//! The chart, equation, SmartArt or other object that a shape is a picture of.

use std::io::Read;

use docmoat_model::prose::Flow;
use docmoat_model::{Member, Object, Objects, Result, caps, ignore_damage};
use docmoat_protocol::{Damage, Limit, LimitationCode};
use flate2::read::ZlibDecoder;

use super::presentation::Presentation;
use super::scene::Placed;
use crate::drawing::write_diagram;
use crate::sheets::embedded::write_object_file;

const STORAGE: u16 = 0x1011;

pub struct Embedded {
    /// The object of the file that holds it.
    pub storage: u32,
    /// A chart or an equation.
    pub is_read_in_place: bool,
}

/// Whether [`write`] stands for the shape's picture.
pub fn is_read(placed: &Placed, presentation: &Presentation) -> bool {
    let object = placed.object.and_then(|id| presentation.objects.get(&id));
    placed.shape.diagram.is_some() || object.is_some_and(|object| object.is_read_in_place)
}

pub fn write(placed: &Placed, presentation: &Presentation, flow: &mut Flow) -> Result {
    let frame = placed.placement.map(|placement| placement.size());
    match (placed.shape.diagram, placed.object.map(|id| presentation.objects.get(&id))) {
        (Some(package), _) => write_diagram(package, flow),
        (None, Some(Some(object))) if object.is_read_in_place => {
            let content = ignore_damage(unpack(object.storage, caps::CHART_BYTES, presentation))?;
            write_object_file(&content.unwrap_or_default(), frame, flow)
        }
        (None, Some(Some(object))) => flow.object(Object::Stored(object.storage.to_string()), frame),
        (None, Some(None)) => flow.sink.limitation(LimitationCode::ObjectsNotRead),
        (None, None) => Ok(()),
    }
}

impl Objects for Presentation<'_> {
    fn stored(&self) -> Vec<String> {
        let mut ids: Vec<u32> = self.objects.values().filter(|it| !it.is_read_in_place).map(|it| it.storage).collect();
        ids.sort_unstable();
        ids.iter().map(u32::to_string).collect()
    }

    fn open(&self, key: &str) -> Result<Member<'static>> {
        let (job, id) = (self.file.job, key.parse().map_err(|_| Damage::MissingPart)?);
        match unpack(id, job.limits.attachment_bytes.saturating_add(1), self)? {
            file if file.len() as u64 > job.limits.attachment_bytes => Err(Limit::Input.into()),
            file => Member::of_object_file(file, job),
        }
    }
}

/// Up to `most` bytes of an object's compound file.
fn unpack(id: u32, most: u64, presentation: &Presentation) -> Result<Vec<u8>> {
    let storage = presentation.file.object(id, &[STORAGE])?;
    if storage.instance == 0 {
        return Ok(storage.body.to_vec());
    }
    let (mut content, job) = (Vec::new(), presentation.file.job);
    let most = most.min(job.expansion_left().saturating_add(1));
    let outcome = ZlibDecoder::new(storage.body.get(4..).unwrap_or_default()).take(most).read_to_end(&mut content);
    job.expand(content.len() as u64)?;
    // PowerPoint may leave the compressed data without its end.
    if outcome.is_err() && content.is_empty() { Err(Damage::Compression.into()) } else { Ok(content) }
}
