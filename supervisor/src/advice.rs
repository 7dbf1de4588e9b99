//! The next steps that hints and notes offer. Each caller is told only those that it can take, in its own words.

/// Who is asking, which settles the options that it has and how it names them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dialect {
    #[default]
    Flags,
    /// The command line with `--server`, which has the flags of a request and not those of the server.
    RemoteFlags,
    Parameters,
    Mcp,
    Tika,
    OpenWebui,
    Rust,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Audience {
    pub dialect: Dialect,
    pub has_ocr_models: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Remedy {
    /// One that takes no option.
    Anyone(&'static str),
    NameEncoding(&'static str),
    NameOtherEncoding,
    NameDelimiter,
    GivePassword,
    IncludeConcealed,
    /// OCR reads what is drawn, so it never meets concealed text.
    IncludeConcealedWithoutOcr,
    ShowRevisions,
    ReadAttachment,
    ChooseAttachment,
    /// Follows a step that names a page or figure, whose numbers start again in each attachment.
    NameAttachment,
    Ocr,
    ForceOcr,
    SkipOcr,
    InstallScript,
    Render,
    RenderFigure,
    ReadInPieces,
    SeeOutline,
    /// The limit with this flag.
    Raise(&'static str),
}

impl Audience {
    /// A sentence for each of `steps` that this caller can take.
    pub fn advise(self, steps: &[Remedy]) -> String {
        steps.iter().filter_map(|&step| self.sentence(step)).collect::<Vec<_>>().join(" ")
    }

    fn sentence(self, step: Remedy) -> Option<String> {
        use Dialect::{Flags, Mcp, OpenWebui, Parameters, RemoteFlags, Rust, Tika};
        let option = |name, value| self.option(name, value);
        Some(match (step, self.dialect) {
            (Remedy::Anyone(sentence), _) => sentence.into(),
            (Remedy::NameEncoding(label), Tika) => {
                format!("Name the encoding, as in Content-Type: text/plain; charset={label}.")
            }
            (Remedy::NameEncoding(label), _) => format!("Name the encoding, as in {}.", option("encoding", label)?),
            (Remedy::NameOtherEncoding, _) => {
                format!("Unless it has a byte order mark, {} names another.", option("encoding", "LABEL")?)
            }
            (Remedy::NameDelimiter, _) => format!("Name another as in {}.", option("delimiter", "tab")?),
            (Remedy::GivePassword, Flags | RemoteFlags) => {
                "Give its password in DOCMOAT_PASSWORD or --password-file.".into()
            }
            (Remedy::GivePassword, Parameters) => "Give its password in the header X-Docmoat-Password.".into(),
            (Remedy::GivePassword, Tika) => "Give its password in the header Password.".into(),
            (Remedy::GivePassword, Rust) => "Give its password in Options::password.".into(),
            (Remedy::GivePassword, Mcp | OpenWebui) => "Save a copy without the password, and read that.".into(),
            (Remedy::IncludeConcealed, _) => format!("{} delivers it.", option("concealed", "include")?),
            (Remedy::IncludeConcealedWithoutOcr, _) => {
                format!("Only a reading with {} can deliver it.", option("ocr", "off")?)
            }
            (Remedy::ShowRevisions, _) => format!("{} marks them.", option("revisions", "show")?),
            (Remedy::ReadAttachment, _) => format!("{} reads one.", option("attachment", "N")?),
            (Remedy::ChooseAttachment, _) => format!("Name a file within it, with {}.", option("attachment", "N")?),
            (Remedy::NameAttachment, _) => format!("Add {} for one in this attachment.", option("attachment", "N")?),
            (Remedy::Ocr, _) if self.has_ocr_models => {
                self.ocr("auto").unwrap_or_else(|| "The server reads scans if it is started with --ocr auto.".into())
            }
            (Remedy::Ocr, Flags | Rust) => "Run `docmoat models install` once, and scans are read by OCR.".into(),
            (Remedy::Ocr, _) => "The server reads scans if it is started after `docmoat models install`.".into(),
            (Remedy::InstallScript, Flags | Rust) => "`docmoat models install --script` adds more scripts.".into(),
            (Remedy::InstallScript, _) => "On the server, `docmoat models install --script` adds more scripts.".into(),
            (Remedy::SkipOcr, Tika) => "Read it without OCR, with X-Tika-OCRskipOcr: true.".into(),
            (Remedy::SkipOcr, _) => format!("Read it without OCR, with {}.", option("ocr", "off")?),
            (Remedy::ForceOcr, _) => self.ocr("force")?,
            (Remedy::Render, Flags | RemoteFlags) => "Look at it with `docmoat render`.".into(),
            (Remedy::Render, Parameters) => "Look at it with /v1/render.".into(),
            (Remedy::Render, Rust) => "Look at it with Reader::render.".into(),
            (Remedy::Render, Mcp) => "Look at it with images=all.".into(),
            (Remedy::RenderFigure, Flags | RemoteFlags) => "`docmoat render --figure N` shows one.".into(),
            (Remedy::RenderFigure, Parameters) => "/v1/render with figure=N shows one.".into(),
            (Remedy::RenderFigure, Rust) => "Reader::render with Rendering::figure shows one.".into(),
            (Remedy::RenderFigure, Mcp) => "figure=N shows one.".into(),
            (Remedy::Render | Remedy::RenderFigure, Tika | OpenWebui) => return None,
            (Remedy::SeeOutline, Flags | RemoteFlags) => "`docmoat info` lists its outline and sheets.".into(),
            (Remedy::SeeOutline, Mcp) => "outline_document lists its headings and sheets.".into(),
            (Remedy::SeeOutline, Rust) => "Reader::info lists its outline and sheets.".into(),
            (Remedy::SeeOutline, _) => "/v1/info lists its outline and sheets.".into(),
            (Remedy::ReadInPieces, Rust) => "Read it in pieces, with Paging::max_chars.".into(),
            (Remedy::ReadInPieces, _) => format!("Read it in pieces, with {}.", option("max-chars", "N")?),
            (Remedy::Raise(flag), Flags) => format!("Raise --{flag} if you trust the file."),
            (Remedy::Raise(flag), Rust) => format!("Raise Limits::{} if you trust the file.", flag.replace('-', "_")),
            (Remedy::Raise(flag), RemoteFlags | Parameters) => {
                format!("If you trust the file, raise --{flag} on the server, and in the request if that lowers it.")
            }
            (Remedy::Raise(flag), _) => {
                format!("Have the server started with a higher --{flag} if you trust the file.")
            }
        })
    }

    fn ocr(self, choice: &str) -> Option<String> {
        let option = self.option("ocr", choice)?;
        match self.dialect {
            _ if self.has_ocr_models => Some(format!("Read it by OCR, with {option}.")),
            Dialect::Flags | Dialect::Rust => {
                Some(format!("Read it by OCR, with {option}, after `docmoat models install`."))
            }
            _ => None,
        }
    }

    /// How the caller sets an option, if it has it.
    fn option(self, name: &str, value: &str) -> Option<String> {
        match self.dialect {
            Dialect::Tika | Dialect::OpenWebui => None,
            Dialect::Mcp if !matches!(name, "encoding" | "attachment") => None,
            Dialect::Rust => Some(format!("Options::{name} set to {value}")),
            dialect => Some(dialect.spell(name, value)),
        }
    }
}

impl Dialect {
    /// As the audit log and the metrics name the way in.
    pub fn interface(self) -> &'static str {
        match self {
            Self::RemoteFlags | Self::Parameters => "http",
            Self::Tika => "tika",
            Self::OpenWebui => "open_webui",
            Self::Mcp => "mcp",
            Self::Flags | Self::Rust => "library",
        }
    }

    pub(crate) fn spell(self, flag: &str, value: &str) -> String {
        match self {
            Self::Flags | Self::RemoteFlags => format!("--{flag} {value}"),
            _ => format!("{}={value}", flag.replace('-', "_")),
        }
    }
}
