//! One storage as a compound file of its own.

use std::io::{self, Cursor, Write};
use std::time::UNIX_EPOCH;

use cfb::{CompoundFile, Version};
use docmoat_protocol::{Damage, Limit};

use super::Ole;
use crate::{Result, Stop};

impl Ole<'_> {
    /// The same storage always gives the same bytes, which cursors rely on.
    pub fn export(&self, storage: &str) -> Result<Vec<u8>> {
        let refused = |_: io::Error| Stop::from(Damage::Container);
        let mut file = CompoundFile::create_with_version(Version::V3, Cursor::new(Vec::new())).map_err(refused)?;
        let (mut folders, mut total) = (vec![(String::new(), 0)], 0);
        while let Some((folder, depth)) = folders.pop() {
            if depth > self.job.limits.depth {
                return Err(Limit::Depth.into());
            }
            let own = format!("{folder}/");
            file.set_created_time(&own, UNIX_EPOCH).and(file.set_modified_time(&own, UNIX_EPOCH)).map_err(refused)?;
            for name in self.names(&[storage, &own].concat()) {
                let (path, source) = (format!("{own}{name}"), format!("{storage}{own}{name}"));
                let Some(size) = self.size(&source) else {
                    file.create_storage(&path).map_err(refused)?;
                    folders.push((path, depth + 1));
                    continue;
                };
                total += size;
                if total > self.job.limits.attachment_bytes {
                    return Err(Limit::Input.into());
                } else if !self.is_whole(&source) {
                    return Err(Damage::Truncated.into());
                }
                let (content, mut stream) = (self.read(&source)?, file.create_stream(&path).map_err(refused)?);
                stream.write_all(&content).and_then(|()| stream.flush()).map_err(refused)?;
            }
        }
        file.flush().map_err(refused)?;
        Ok(file.into_inner().into_inner())
    }
}
