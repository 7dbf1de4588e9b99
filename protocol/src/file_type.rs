//! Every kind of file that docmoat can tell, whether or not it reads it.

use crate::named::named_enum;
use crate::{Foreign, Format};

macro_rules! file_types {
    ($($variant:ident = ($name:literal, $media_type:literal, $format:expr),)*) => {
        named_enum! {
            /// What a file is. Several of these can share a reader, as a workbook with macros and one without do.
            #[non_exhaustive]
            FileType { $($variant = $name,)* }
        }

        impl FileType {
            /// The registered media type, or where there is none, the one that Tika's clients know.
            pub const fn media_type(self) -> &'static str {
                match self { $(Self::$variant => $media_type,)* }
            }

            /// The format that it is read as, or why it is not read.
            pub const fn format(self) -> Result<Format, Foreign> {
                match self { $(Self::$variant => $format,)* }
            }
        }
    };
}

// Each format's usual type comes before its others.
file_types! {
    Pdf = ("pdf", "application/pdf", Ok(Format::Pdf)),
    Docx = ("docx", "application/vnd.openxmlformats-officedocument.wordprocessingml.document", Ok(Format::Docx)),
    Docm = ("docm", "application/vnd.ms-word.document.macroenabled.12", Ok(Format::Docx)),
    Dotx = ("dotx", "application/vnd.openxmlformats-officedocument.wordprocessingml.template", Ok(Format::Docx)),
    Dotm = ("dotm", "application/vnd.ms-word.template.macroenabled.12", Ok(Format::Docx)),
    Xlsx = ("xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", Ok(Format::Xlsx)),
    Xlsm = ("xlsm", "application/vnd.ms-excel.sheet.macroenabled.12", Ok(Format::Xlsx)),
    Xltx = ("xltx", "application/vnd.openxmlformats-officedocument.spreadsheetml.template", Ok(Format::Xlsx)),
    Xltm = ("xltm", "application/vnd.ms-excel.template.macroenabled.12", Ok(Format::Xlsx)),
    Xlsb = ("xlsb", "application/vnd.ms-excel.sheet.binary.macroEnabled.12", Ok(Format::Xlsb)),
    Pptx = ("pptx", "application/vnd.openxmlformats-officedocument.presentationml.presentation", Ok(Format::Pptx)),
    Pptm = ("pptm", "application/vnd.ms-powerpoint.presentation.macroenabled.12", Ok(Format::Pptx)),
    Ppsx = ("ppsx", "application/vnd.openxmlformats-officedocument.presentationml.slideshow", Ok(Format::Pptx)),
    Ppsm = ("ppsm", "application/vnd.ms-powerpoint.slideshow.macroenabled.12", Ok(Format::Pptx)),
    Potx = ("potx", "application/vnd.openxmlformats-officedocument.presentationml.template", Ok(Format::Pptx)),
    Potm = ("potm", "application/vnd.ms-powerpoint.template.macroenabled.12", Ok(Format::Pptx)),
    Doc = ("doc", "application/msword", Ok(Format::Doc)),
    Xls = ("xls", "application/vnd.ms-excel", Ok(Format::Xls)),
    Ppt = ("ppt", "application/vnd.ms-powerpoint", Ok(Format::Ppt)),
    Rtf = ("rtf", "application/rtf", Ok(Format::Rtf)),
    Odt = ("odt", "application/vnd.oasis.opendocument.text", Ok(Format::Odt)),
    Ott = ("ott", "application/vnd.oasis.opendocument.text-template", Ok(Format::Odt)),
    Ods = ("ods", "application/vnd.oasis.opendocument.spreadsheet", Ok(Format::Ods)),
    Ots = ("ots", "application/vnd.oasis.opendocument.spreadsheet-template", Ok(Format::Ods)),
    Odp = ("odp", "application/vnd.oasis.opendocument.presentation", Ok(Format::Odp)),
    Otp = ("otp", "application/vnd.oasis.opendocument.presentation-template", Ok(Format::Odp)),
    Txt = ("txt", "text/plain", Ok(Format::Txt)),
    SourceCode = ("source_code", "text/plain", Ok(Format::Txt)),
    Md = ("md", "text/markdown", Ok(Format::Md)),
    Csv = ("csv", "text/csv", Ok(Format::Csv)),
    Tsv = ("tsv", "text/tab-separated-values", Ok(Format::Tsv)),
    Html = ("html", "text/html", Ok(Format::Html)),
    Mht = ("mht", "multipart/related", Ok(Format::Mht)),
    Epub = ("epub", "application/epub+zip", Ok(Format::Epub)),
    Eml = ("eml", "message/rfc822", Ok(Format::Eml)),
    Msg = ("msg", "application/vnd.ms-outlook", Ok(Format::Msg)),
    Jpeg = ("jpeg", "image/jpeg", Ok(Format::Jpeg)),
    Png = ("png", "image/png", Ok(Format::Png)),
    Gif = ("gif", "image/gif", Ok(Format::Gif)),
    Webp = ("webp", "image/webp", Ok(Format::Webp)),
    Bmp = ("bmp", "image/bmp", Ok(Format::Bmp)),
    Tiff = ("tiff", "image/tiff", Ok(Format::Tiff)),
    Heic = ("heic", "image/heic", Ok(Format::Heic)),
    Zip = ("zip", "application/zip", Ok(Format::Zip)),
    Tar = ("tar", "application/x-tar", Ok(Format::Tar)),
    Gzip = ("gzip", "application/gzip", Ok(Format::Gzip)),
    Bzip2 = ("bzip2", "application/x-bzip2", Ok(Format::Bzip2)),
    Xz = ("xz", "application/x-xz", Ok(Format::Xz)),
    SevenZip = ("7z", "application/x-7z-compressed", Ok(Format::SevenZip)),
    Mbox = ("mbox", "application/mbox", Ok(Format::Mbox)),
    Pst = ("pst", "application/vnd.ms-outlook-pst", Ok(Format::Pst)),
    Tnef = ("tnef", "application/vnd.ms-tnef", Ok(Format::Tnef)),
    P7m = ("p7m", "application/pkcs7-mime", Ok(Format::P7m)),
    WordXml = ("word_xml", "application/vnd.ms-wordml", Ok(Format::Docx)),
    ExcelXml = ("excel_xml", "application/vnd.ms-spreadsheetml", Ok(Format::Xlsx)),

    Binary = ("binary", "application/octet-stream", Err(Foreign::Binary)),
    LockedOffice = ("encrypted_office", "application/x-tika-ooxml-protected", Err(Foreign::OtherOfficePackage)),
    OfficePackage = ("ooxml", "application/x-tika-ooxml", Err(Foreign::OtherOfficePackage)),
    Ole = ("ole", "application/x-tika-msoffice", Err(Foreign::OtherOle)),
    OfficeOwner = ("office_owner", "application/x-ms-owner", Err(Foreign::OfficeOwnerFile)),
    OldWord = ("old_doc", "application/msword2", Err(Foreign::OldWord)),
    OldExcel = ("old_xls", "application/vnd.ms-excel.sheet.4", Err(Foreign::OldExcel)),
    OldPowerPoint = ("old_ppt", "application/vnd.ms-powerpoint", Err(Foreign::OldPowerPoint)),
    Vsd = ("vsd", "application/vnd.visio", Err(Foreign::Visio)),
    Vsdx = ("vsdx", "application/vnd.ms-visio.drawing", Err(Foreign::Visio)),
    Publisher = ("pub", "application/x-mspublisher", Err(Foreign::Publisher)),
    OneNote = ("one", "application/onenote", Err(Foreign::OneNote)),
    Odg = ("odg", "application/vnd.oasis.opendocument.graphics", Err(Foreign::OtherOpenDocument)),
    OpenDocument = ("opendocument", "application/zip", Err(Foreign::OtherOpenDocument)),
    WordPerfect = ("wpd", "application/vnd.wordperfect", Err(Foreign::WordPerfect)),
    Iwork = ("iwork", "application/vnd.apple.iwork", Err(Foreign::Iwork)),
    Xps = ("xps", "application/vnd.ms-xpsdocument", Err(Foreign::Xps)),
    PostScript = ("ps", "application/postscript", Err(Foreign::PostScript)),
    Djvu = ("djvu", "image/vnd.djvu", Err(Foreign::Djvu)),
    Zstd = ("zstd", "application/zstd", Err(Foreign::Archive)),
    Rar = ("rar", "application/x-rar-compressed", Err(Foreign::Archive)),
    Cab = ("cab", "application/vnd.ms-cab-compressed", Err(Foreign::Archive)),
    Executable = ("executable", "application/x-executable", Err(Foreign::Executable)),
    WindowsExecutable = ("exe", "application/x-msdownload", Err(Foreign::Executable)),
    Jar = ("jar", "application/java-archive", Err(Foreign::Executable)),
    Psd = ("psd", "image/vnd.adobe.photoshop", Err(Foreign::Picture)),
    Jxl = ("jxl", "image/jxl", Err(Foreign::Picture)),
    Jp2 = ("jp2", "image/jp2", Err(Foreign::Picture)),
    Cr3 = ("cr3", "image/x-canon-cr3", Err(Foreign::Picture)),
    Avif = ("avif", "image/avif", Err(Foreign::Avif)),
    Mp4 = ("mp4", "video/mp4", Err(Foreign::Media)),
    M4a = ("m4a", "audio/mp4", Err(Foreign::Media)),
    Mov = ("mov", "video/quicktime", Err(Foreign::Media)),
    Avi = ("avi", "video/x-msvideo", Err(Foreign::Media)),
    Matroska = ("mkv", "application/x-matroska", Err(Foreign::Media)),
    Wav = ("wav", "audio/vnd.wave", Err(Foreign::Media)),
    Mp3 = ("mp3", "audio/mpeg", Err(Foreign::Media)),
    Ogg = ("ogg", "application/ogg", Err(Foreign::Media)),
    Flac = ("flac", "audio/x-flac", Err(Foreign::Media)),
    Sqlite = ("sqlite", "application/x-sqlite3", Err(Foreign::Database)),
    Access = ("mdb", "application/x-msaccess", Err(Foreign::Database)),
    Otf = ("otf", "font/otf", Err(Foreign::Font)),
    Woff = ("woff", "font/woff", Err(Foreign::Font)),
    Woff2 = ("woff2", "font/woff2", Err(Foreign::Font)),
    AppleDouble = ("appledouble", "multipart/appledouble", Err(Foreign::AppleDouble)),
}

impl Format {
    /// The type that most files of this format have.
    pub fn usual_type(self) -> FileType {
        FileType::ALL.iter().copied().find(|file_type| file_type.format() == Ok(self)).unwrap_or(FileType::Binary)
    }
}
