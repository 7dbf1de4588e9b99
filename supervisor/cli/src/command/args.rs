//! Every command and flag. Help, the man page and completions all come from here.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::{Args, Parser, Subcommand, value_parser};
use docmoat_supervisor::internal::{MOST_WORKERS, OutputFormat, View};
use docmoat_supervisor::{Chunking, Ocr, Options, Paging, Searching};

use super::batch::Batch;
use super::destination::Destination;
use super::render::Render;
use crate::flags::{LimitFlags, parse_size};
use crate::http::{Address, Serving};
use crate::models::Install;
use crate::tokenizer::Tokenizer;

/// Reads untrusted documents into located text, each in a fresh process that can do nothing else
#[derive(Parser)]
#[command(name = "docmoat", version, max_term_width = 120)]
#[command(override_usage = "docmoat <COMMAND>\n       docmoat <FILE> [OPTIONS]   (short for `docmoat read`)")]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

/// The command line, with `read` put in where it names a file and no command.
pub fn arguments() -> Vec<OsString> {
    let mut words: Vec<OsString> = std::env::args_os().collect();
    let is_command = |word: &OsString| {
        word.to_str()
            .is_some_and(|it| Command::has_subcommand(it) || ["help", "-h", "--help", "-V", "--version"].contains(&it))
    };
    let is_reading = match words.get(1..).unwrap_or_default() {
        [] => false,
        [first, ..] if is_command(first) => false,
        [first, rest @ ..] if first != "-" && first.as_encoded_bytes().starts_with(b"-") => {
            !rest.iter().any(is_command)
        }
        // Any other word is taken for a mistyped command, for which clap has a suggestion.
        [first, ..] => first == "-" || first.to_string_lossy().contains(['.', '/']) || Path::new(first).exists(),
    };
    if is_reading {
        words.insert(1, "read".into());
    }
    words
}

#[derive(Subcommand)]
pub enum Command {
    /// Print a document's text, with its pages, sheets or slides and what could not be read
    Read {
        /// The document, or - for standard input. With --out-dir, any number of them, and folders
        #[arg(value_name = "FILE", required = true)]
        files: Vec<PathBuf>,
        #[command(flatten)]
        destination: Destination,
        #[command(flatten)]
        paging: Paging,
        #[command(flatten)]
        common: Common,
        #[command(flatten)]
        batch: Batch,
    },
    /// Cut documents into chunks that are ready to embed and to cite, one JSON line for each
    Chunk {
        /// Documents and folders, or - for standard input
        #[arg(value_name = "FILE", required = true)]
        files: Vec<PathBuf>,
        #[command(flatten)]
        destination: Destination,
        #[command(flatten)]
        chunking: Chunking,
        #[command(flatten)]
        tokenizer: Tokenizer,
        #[command(flatten)]
        common: Common,
        #[command(flatten)]
        batch: Batch,
    },
    /// Print a document's format, metadata, outline and sections
    Info {
        #[command(flatten)]
        input: Input,
        #[command(flatten)]
        common: Common,
    },
    /// Find a word or phrase, whatever its letter case and line breaks
    Search {
        #[command(flatten)]
        input: Input,
        /// The literal text to find
        query: String,
        #[command(flatten)]
        searching: Searching,
        #[command(flatten)]
        common: Common,
    },
    /// Draw a PDF page or a photo, or a part of one, as PNG or JPEG
    Render(Render),
    /// Answer HTTP requests: the /v1 routes, and those that clients of Tika and Open WebUI call
    Serve {
        #[command(flatten)]
        serving: Serving,
        #[command(flatten)]
        service: Service,
    },
    /// Give a model the documents beneath some folders, by the Model Context Protocol on standard input and output
    Mcp {
        /// A folder whose documents may be read
        #[arg(long = "root", value_name = "DIR", required = true, num_args = 1..)]
        roots: Vec<PathBuf>,
        #[command(flatten)]
        service: Service,
    },
    /// Prove that the sandbox holds and the readers work on this host, and OCR too if it has its models
    Check {
        /// The form of the report
        #[arg(long, value_enum, default_value = "text")]
        format: OutputFormat,
        #[command(flatten)]
        models: Models,
        #[command(flatten)]
        remote: Remote,
        #[command(flatten)]
        sandbox: Sandbox,
    },
    /// Install or list the models with which OCR reads scans
    #[command(subcommand)]
    Models(ModelsCommand),
    /// Write the man pages and the completions for bash, fish and zsh
    Generate {
        /// A folder such as ~/.local/share
        #[arg(value_name = "DIR")]
        share: PathBuf,
    },
    /// Speak the worker protocol on standard input and output
    Worker,
}

#[derive(Subcommand)]
pub enum ModelsCommand {
    /// Fetch the models from their makers, and keep them once they have read a sample in the sandbox
    Install {
        #[command(flatten)]
        install: Install,
        #[command(flatten)]
        models: Models,
        #[command(flatten)]
        sandbox: Box<Sandbox>,
    },
    /// Say which models there are
    List {
        /// The form of the list
        #[arg(long, value_enum, default_value = "text")]
        format: OutputFormat,
        #[command(flatten)]
        models: Models,
    },
}

#[derive(Args)]
pub struct Input {
    /// The document, or - for standard input
    pub file: PathBuf,
}

#[derive(Args)]
pub struct Common {
    #[command(flatten)]
    pub view: View,
    #[command(flatten)]
    pub options: Options,
    #[command(flatten)]
    pub models: Models,
    #[command(flatten)]
    pub execution: Execution,
}

#[derive(Args, Default)]
pub struct Models {
    /// The folder of OCR's models [default: docmoat/models in XDG_DATA_HOME or ~/.local/share]
    #[arg(long, env = "DOCMOAT_OCR_MODELS", value_name = "DIR")]
    pub ocr_models: Option<PathBuf>,
}

/// How a job gets done.
#[derive(Args)]
#[command(about = None, long_about = None)]
pub struct Execution {
    /// A file whose first line is the document's password. DOCMOAT_PASSWORD gives it too
    #[arg(long, value_name = "FILE")]
    pub password_file: Option<PathBuf>,
    #[command(flatten)]
    pub remote: Remote,
    #[command(flatten)]
    pub sandbox: Sandbox,
}

#[derive(Args)]
pub struct Remote {
    /// Send the job to a running `docmoat serve` at HOST:PORT or unix:PATH. `check` then only asks if it is ready
    #[arg(long, env = "DOCMOAT_SERVER", value_name = "ADDRESS", value_parser = Address::parse, help_heading = "Server")]
    #[arg(conflicts_with_all = ["worker", "allow_no_landlock"])]
    pub server: Option<Address>,
    /// A file whose first line is that server's token
    #[arg(long, env = "DOCMOAT_TOKEN_FILE", value_name = "FILE", help_heading = "Server")]
    pub token_file: Option<PathBuf>,
}

#[derive(Args)]
pub struct Service {
    #[command(flatten)]
    pub workers: Workers,
    /// Memory for readings that are being paged through. 0 turns the cache off [default: 128MiB, strict: 32MiB]
    #[arg(long, env = "DOCMOAT_CACHE_SIZE", value_name = "SIZE", value_parser = parse_size)]
    pub cache_size: Option<u64>,
    /// Which pages and photos to read by OCR, for a request that does not say [default: auto where there are models]
    #[arg(long, env = "DOCMOAT_OCR", value_enum, value_name = "CHOICE")]
    pub ocr: Option<Ocr>,
    #[command(flatten)]
    pub models: Models,
    #[command(flatten)]
    pub sandbox: Sandbox,
}

#[derive(Args)]
pub struct Workers {
    /// How many documents are read at once [default: one for each core and at least 2, strict: 2]
    #[arg(long, env = "DOCMOAT_WORKERS", value_name = "N", value_parser = value_parser!(u16).range(1..=MOST_WORKERS.into()))]
    pub workers: Option<u16>,
}

/// The two flags that can weaken the sandbox are flags only, so that nothing in an environment can set them.
#[derive(Args)]
#[command(about = None, long_about = None)]
pub struct Sandbox {
    /// Run on seccomp alone where the kernel has no Landlock
    #[arg(long, help_heading = "Sandbox")]
    pub allow_no_landlock: bool,
    /// Run `PROGRAM worker` in place of the built-in worker. PROGRAM must lock itself down
    #[arg(long, value_name = "PROGRAM", help_heading = "Sandbox")]
    pub worker: Option<PathBuf>,
    #[command(flatten)]
    pub limits: LimitFlags,
}
