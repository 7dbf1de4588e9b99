//! An `altChunk`: a file within the package, which Word merges into the text on opening.

use docmoat_model::container::Zip;
use docmoat_model::prose::{Flow, Fragment, Role};
use docmoat_model::xml::{Node, Ns};
use docmoat_model::{Job, Result, caps, report_damage};
use docmoat_protocol::{FileType, LimitationCode};
use encoding_rs::UTF_8;

use super::{Context, Docx};
use crate::flat;
use crate::package::Package;
use crate::word::rtf;

const OPENING_BYTES: usize = 512;

impl Docx<'_, '_> {
    pub(super) fn chunk(&self, reference: Node, context: &Context, flow: &mut Flow) -> Result {
        let name = reference.relationship("id").and_then(|id| context.part.target(id)).unwrap_or_default();
        let was_read = self.package.zip.read(name).and_then(|bytes| self.write_chunk(name, &bytes, flow));
        match report_damage(was_read, flow.sink)? {
            Some(false) => flow.sink.limitation(LimitationCode::ObjectsNotRead),
            _ => Ok(()),
        }
    }

    /// Gives `false` for a kind of file that is not read.
    fn write_chunk(&self, name: &str, bytes: &[u8], flow: &mut Flow) -> Result<bool> {
        let job = self.package.zip.job;
        match Kind::of(name, bytes, job) {
            Some(Kind::Package) if self.nesting < caps::NESTED_DOCUMENTS => return self.write_package(bytes, flow),
            Some(Kind::Flat(file_type)) if self.nesting < caps::NESTED_DOCUMENTS => {
                return self.write_package(&flat::to_package(file_type, bytes, job)?, flow);
            }
            Some(Kind::Other(fragment)) => (self.package.write_fragment)(fragment, bytes, flow)?,
            Some(Kind::Text) => {
                let decoded = job.decode(bytes, None);
                flow.sink.limitation_if(LimitationCode::UndecodableBytes, decoded.has_stray_bytes)?;
                decoded.text.lines().try_for_each(|line| flow.text(Role::Text, line))?;
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn write_package(&self, bytes: &[u8], flow: &mut Flow) -> Result<bool> {
        let zip = Zip::open(bytes, self.package.zip.job)?;
        let Some(mut package) = Package::open(&zip, self.package.write_fragment)? else { return Ok(false) };
        package.is_chunk = true;
        let main = package.xml(&package.main.name)?;
        if main.element().name() != (Ns::Word, "document") {
            return Ok(false);
        }
        flow.sink.limitation_if(LimitationCode::MacrosNotRead, package.has_macros())?;
        super::write(&package, main, self.nesting + 1, flow).map(|()| true)
    }
}

enum Kind {
    Package,
    Flat(FileType),
    Text,
    Other(Fragment),
}

impl Kind {
    /// Some libraries name every chunk `.dat` or `.bin`, so its first characters count as well as its name.
    fn of(name: &str, bytes: &[u8], job: &Job) -> Option<Self> {
        let opening = UTF_8.decode(&bytes[..bytes.len().min(OPENING_BYTES)]).0.trim_start().to_ascii_lowercase();
        Some(match name.rsplit('.').next()?.to_ascii_lowercase().as_str() {
            _ if Zip::is_one(bytes) => Self::Package,
            _ if rtf::detect(bytes, job).is_some() => Self::Other(Fragment::Rtf),
            _ if let Some(file_type) = flat::detect(bytes, job) => Self::Flat(file_type),
            "txt" => Self::Text,
            "mht" | "mhtml" => Self::Other(Fragment::WebArchive),
            _ if opening.starts_with("mime-version") => Self::Other(Fragment::WebArchive),
            "htm" | "html" | "xhtml" => Self::Other(Fragment::Html),
            _ if opening.starts_with('<') => Self::Other(Fragment::Html),
            _ => return None,
        })
    }
}
