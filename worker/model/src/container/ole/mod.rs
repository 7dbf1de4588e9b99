//! An OLE compound file ([MS-CFB]): the container of Office 97 to 2003, Outlook messages and encrypted packages.
//!
//! The `cfb` crate refuses a whole file for one bad entry, and a whole stream for an overstated size. Here damage
//! costs only what it touches.

mod directory;
mod export;
mod sectors;

use docmoat_protocol::Damage;

use self::directory::{Content, Directory};
use self::sectors::Sectors;
use crate::{Job, Result};

pub struct Ole<'a> {
    pub job: &'a Job<'a>,
    sectors: Sectors<'a>,
    /// Short streams lie in these.
    mini_sectors: Sectors<'a>,
    directory: Directory,
}

impl<'a> Ole<'a> {
    pub fn is_one(bytes: &[u8]) -> bool {
        bytes.starts_with(b"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1")
    }

    pub fn open(bytes: &'a [u8], job: &'a Job<'a>) -> Result<Self> {
        let header = Header::of(bytes)?;
        let mut sectors = Sectors::of_file(bytes, &header);
        let listing = sectors.claim(header.first_directory_sector, usize::MAX);
        let entries = sectors.content(&listing);
        let root = directory::root(&entries).ok_or(listing.flaw.unwrap_or(Damage::Container))?;
        let mut mini_sectors = sectors.mini(header.first_mini_table_sector, root.start, root.size);
        let directory = Directory::read(&entries, &mut sectors, &mut mini_sectors, job)?;
        // What is left of it could not even tell the format.
        if directory.is_damaged && directory.names("/").is_empty() {
            return Err(listing.flaw.unwrap_or(Damage::Container).into());
        }
        Ok(Self { job, sectors, mini_sectors, directory })
    }

    /// Whether an entry is lost, or a stream has less than its entry promises. A reading must then say so.
    pub fn is_damaged(&self) -> bool {
        self.directory.is_damaged
    }

    /// Whether there is such a stream or storage. Paths have `/` between names, in any letter case.
    pub fn has(&self, path: &str) -> bool {
        self.directory.find(path).is_some()
    }

    /// The names of what a storage holds. The root is `/`.
    pub fn names(&self, storage: &str) -> Vec<String> {
        self.directory.names(storage)
    }

    /// Whether there is such a stream, with all the bytes that its entry promises.
    pub fn is_whole(&self, path: &str) -> bool {
        matches!(self.directory.find(path), Some(Content::Stream { is_whole: true, .. }))
    }

    /// How many bytes there are of a stream.
    pub fn size(&self, path: &str) -> Option<u64> {
        if let Content::Stream { chain, .. } = self.directory.find(path)? { Some(chain.length as u64) } else { None }
    }

    /// A stream's content, which ends where its sectors do. Each reading counts against the expansion limit.
    pub fn read(&self, path: &str) -> Result<Vec<u8>> {
        let Some(Content::Stream { chain, is_mini, .. }) = self.directory.find(path) else {
            return Err(Damage::MissingPart.into());
        };
        if let Some(flaw) = chain.flaw {
            return Err(flaw.into());
        }
        self.job.expand(chain.length as u64)?;
        Ok(if *is_mini { &self.mini_sectors } else { &self.sectors }.content(chain))
    }
}

struct Header<'a> {
    sector_bytes: usize,
    first_directory_sector: u32,
    first_mini_table_sector: u32,
    /// The list of the sectors that hold the allocation table starts in the header, and goes on in this sector.
    next_list_sector: u32,
    list: &'a [u8],
}

impl<'a> Header<'a> {
    fn of(bytes: &'a [u8]) -> Result<Self> {
        let header = bytes.get(..512).ok_or(Damage::Truncated)?;
        let sector_bytes = match header[30..34] {
            [9, 0, 6, 0] => 512,
            [12, 0, 6, 0] => 4_096,
            _ => return Err(Damage::Container.into()),
        };
        Ok(Self {
            sector_bytes,
            first_directory_sector: word(header, 48),
            first_mini_table_sector: word(header, 60),
            next_list_sector: word(header, 68),
            list: &header[76..],
        })
    }
}

fn word(bytes: &[u8], at: usize) -> u32 {
    u32::from_le_bytes([bytes[at], bytes[at + 1], bytes[at + 2], bytes[at + 3]])
}
