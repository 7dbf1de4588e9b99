//! Names files that docmoat does not read, so that the error can say what to do instead.

use docmoat_model::Job;
use docmoat_model::container::Zip;
use docmoat_protocol::FileType;

/// A signature, its offset, and what it marks. Those that ordinary text could start with are left
/// out or include a byte that text does not have.
const SIGNATURES: &[(usize, &[u8], FileType)] = &[
    (0, b"Rar!\x1A\x07", FileType::Rar),
    (0, b"\x28\xB5\x2F\xFD", FileType::Zstd),
    (0, b"MSCF\0\0\0\0", FileType::Cab),
    (0, b"\x7FELF", FileType::Executable),
    (0, b"MZ\x90\0", FileType::WindowsExecutable),
    (0, b"MZP\0", FileType::WindowsExecutable),
    (0, b"MZx\0", FileType::WindowsExecutable),
    (0, b"\xCF\xFA\xED\xFE", FileType::Executable),
    (0, b"\xCA\xFE\xBA\xBE", FileType::Executable),
    (0, b"\0asm", FileType::Executable),
    (0, b"8BPS\0", FileType::Psd),
    (0, b"\0\0\0\x0CJXL ", FileType::Jxl),
    (0, b"\0\0\0\x0CjP  ", FileType::Jp2),
    (4, b"ftypcrx ", FileType::Cr3),
    (4, b"ftypavif", FileType::Avif),
    (4, b"ftypavis", FileType::Avif),
    (4, b"ftypisom", FileType::Mp4),
    (4, b"ftypmp4", FileType::Mp4),
    (4, b"ftypM4A", FileType::M4a),
    (4, b"ftypqt  ", FileType::Mov),
    (8, b"WAVEfmt ", FileType::Wav),
    (8, b"AVI LIST", FileType::Avi),
    (0, b"ID3\x03", FileType::Mp3),
    (0, b"ID3\x04", FileType::Mp3),
    (0, b"OggS\0", FileType::Ogg),
    (0, b"fLaC\0", FileType::Flac),
    (0, b"\x1A\x45\xDF\xA3", FileType::Matroska),
    (0, b"SQLite format 3\0", FileType::Sqlite),
    (4, b"Standard Jet DB\0", FileType::Access),
    (4, b"Standard ACE DB\0", FileType::Access),
    (0, b"OTTO\0", FileType::Otf),
    (0, b"wOFF\0", FileType::Woff),
    (0, b"wOF2\0", FileType::Woff2),
    (0, b"%!PS-Adobe", FileType::PostScript),
    (0, b"AT&TFORM", FileType::Djvu),
    (0, b"\xE4\x52\x5C\x7B\x8C\xD8\xA7\x4D", FileType::OneNote),
    (0, b"\xFFWPC", FileType::WordPerfect),
    (0, b"\xDB\xA5\x2D\0", FileType::OldWord),
    (0, b"\x09\x00\x04\x00", FileType::OldExcel),
    (0, b"\x09\x02\x06\x00", FileType::OldExcel),
    (0, b"\x09\x04\x06\x00", FileType::OldExcel),
    (0, b"\0\x05\x16\x07", FileType::AppleDouble),
];

const TELLING_ENTRIES: [(&str, FileType); 9] = [
    ("index/document.iwa", FileType::Iwork),
    ("metadata/buildversionhistory.plist", FileType::Iwork),
    ("index.apxl", FileType::Iwork),
    ("buildversionhistory.plist", FileType::Iwork),
    ("fixeddocseq.fdseq", FileType::Xps),
    ("fixeddocumentsequence.fdseq", FileType::Xps),
    ("visio/document.xml", FileType::Vsdx),
    ("meta-inf/manifest.mf", FileType::Jar),
    ("classes.dex", FileType::Jar),
];

pub fn detect_package(zip: &Zip) -> Option<FileType> {
    TELLING_ENTRIES.iter().find(|(name, _)| zip.has(name)).map(|(_, file_type)| *file_type)
}

pub fn detect(bytes: &[u8], _: &Job) -> Option<FileType> {
    let marked = SIGNATURES
        .iter()
        .find(|(offset, signature, _)| bytes.get(*offset..).is_some_and(|rest| rest.starts_with(signature)));
    marked.map(|&(.., file_type)| file_type).or_else(|| is_owner_file(bytes).then_some(FileType::OfficeOwner))
}

/// A `~$` file has a fixed size and holds the user's name twice, each time after its length.
fn is_owner_file(bytes: &[u8]) -> bool {
    let second_length_at = match bytes.len() {
        162 => 54,
        165 => 55,
        _ => return false,
    };
    bytes[0] > 0 && bytes[second_length_at..].starts_with(&[bytes[0], 0])
}
