//! The chart, equation, SmartArt or other object that a shape is a picture of.

use std::io::Read;

use docmoat_model::prose::Flow;
use docmoat_model::{Result, caps, ignore_damage};
use docmoat_protocol::{Damage, LimitationCode};
use flate2::read::ZlibDecoder;

use super::presentation::Presentation;
use super::scene::Placed;
use crate::drawing::write_diagram;
use crate::objects::write_object_file;

const STORAGE: u16 = 0x1011;

/// Whether [`write`] stands for the shape's picture.
pub fn is_read(placed: &Placed, presentation: &Presentation) -> bool {
    placed.shape.diagram.is_some() || placed.object.is_some_and(|id| presentation.objects.contains_key(&id))
}

pub fn write(placed: &Placed, presentation: &Presentation, flow: &mut Flow) -> Result {
    match (placed.shape.diagram, placed.object.map(|id| presentation.objects.get(&id))) {
        (Some(package), _) => write_diagram(package, flow),
        (None, Some(Some(storage))) => {
            let content = ignore_damage(unpack(*storage, presentation))?.unwrap_or_default();
            write_object_file(&content, placed.placement.map(|placement| placement.size()), flow)
        }
        (None, Some(None)) => flow.sink.limitation(LimitationCode::ObjectsNotRead),
        (None, None) => Ok(()),
    }
}

fn unpack(id: u32, presentation: &Presentation) -> Result<Vec<u8>> {
    let storage = presentation.file.object(id, &[STORAGE])?;
    if storage.instance == 0 {
        return Ok(storage.body.to_vec());
    }
    let (mut content, job) = (Vec::new(), presentation.file.job);
    let most = caps::CHART_BYTES.min(job.expansion_left().saturating_add(1));
    let outcome = ZlibDecoder::new(storage.body.get(4..).unwrap_or_default()).take(most).read_to_end(&mut content);
    job.expand(content.len() as u64)?;
    // PowerPoint may leave the compressed data without its end.
    if outcome.is_err() && content.is_empty() { Err(Damage::Compression.into()) } else { Ok(content) }
}
