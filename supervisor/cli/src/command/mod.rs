//! The command line.

mod args;
mod batch;
mod destination;
mod folders;
mod generate;
mod input;
mod output;
mod progress;
mod render;
mod runner;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::atomic::AtomicBool;

use clap::parser::ValueSource;
use clap::{ArgMatches, CommandFactory, FromArgMatches};
use docmoat_supervisor::internal::{
    DEFAULT_CACHE_BYTES, OutputFormat, Program, Result, Sample, Work, default_workers, kill_all_and_die,
};
use docmoat_supervisor::{Error, ErrorCode, Ocr, OcrModels, Reader, Settings};
use nix::sys::signal::{SigSet, Signal};
use serde_json::json;

use self::args::{Cli, Command, Common, Models, ModelsCommand, Remote, Sandbox, Service, Workers};
use self::batch::Batch;
use self::output::{Output, say};
use self::progress::Progress;
use self::runner::Runner;
use crate::caps::{STRICT_CACHE_BYTES, STRICT_WORKERS};
use crate::flags::Preset;
use crate::http::{self, Client};
use crate::{mcp, models};

/// Runs the `docmoat` command, but for `docmoat worker`, which the executable must handle first.
pub fn main(samples: &[Sample]) -> ExitCode {
    // A parent that ignores SIGCHLD passes that on, and the kernel would then discard how each worker ended.
    static UNREAD: AtomicBool = AtomicBool::new(false);
    let _ = signal_hook::flag::register(Signal::SIGCHLD as i32, &UNREAD);
    let mut out = Output::default();
    // A panic's message could quote a document.
    std::panic::set_hook(Box::new(|panic| {
        say(&format!("docmoat: internal fault{}", panic.location().map(|at| format!(" at {at}")).unwrap_or_default()));
    }));
    let parsed = Cli::command()
        .try_get_matches_from(args::arguments())
        .and_then(|flags| Ok((Cli::from_arg_matches(&flags)?, flags)));
    let (format, outcome) = match parsed {
        Ok((Cli { command }, flags)) => {
            let flags = flags.subcommand().map_or(&flags, |(_, flags)| flags);
            (format_of(&command), run(command, flags, samples, &mut out))
        }
        Err(error) if error.use_stderr() && asks_for_json() => (Some(OutputFormat::Json), Err(usage_error(&error))),
        Err(error) => error.exit(),
    };
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    if format == Some(OutputFormat::Json) && !out.has_written {
        let _ = out.write_all(http::error_json(&error).as_bytes());
    }
    // A reader that has seen enough, as `head` does, needs no complaint.
    if !out.is_closed {
        say(&format!("docmoat: {}: {}\nhint: {}", error.code.name(), error.message, error.hint));
    }
    ExitCode::from(error.code.exit_status())
}

fn format_of(command: &Command) -> Option<OutputFormat> {
    match command {
        Command::Read { common, .. }
        | Command::Chunk { common, .. }
        | Command::Info { common, .. }
        | Command::Search { common, .. } => common.view.format,
        Command::Check { format, .. } | Command::Models(ModelsCommand::List { format, .. }) => Some(*format),
        _ => None,
    }
}

/// Found by hand, for a command line that did not parse.
fn asks_for_json() -> bool {
    let arguments: Vec<_> = std::env::args_os().collect();
    arguments.windows(2).any(|pair| pair[1] == "--format=json" || (pair[0] == "--format" && pair[1] == "json"))
}

fn usage_error(error: &clap::Error) -> Error {
    let text = error.render().to_string();
    let first_paragraph = text.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default();
    let message = first_paragraph.split(|blank: char| blank.is_whitespace() || blank.is_control());
    let message = message.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    ErrorCode::BadRequest.error(message, "See docmoat --help.")
}

fn run(command: Command, flags: &ArgMatches, samples: &[Sample], out: &mut Output) -> Result {
    match command {
        Command::Read { paging, batch, .. } if paging.cursor.is_some() && batch.out_dir.is_some() => {
            Err(ErrorCode::BadRequest.error("A cursor is for one file.", "Leave out --cursor or --out-dir."))
        }
        Command::Read { files, destination, paging, mut common, batch } => {
            common.view.format = common.view.format.or(destination.format());
            destination.fill(&files, out, |out| run_on_files(&files, Work::read(paging), common, &batch, flags, out))
        }
        Command::Chunk { files, destination, mut chunking, tokenizer, mut common, batch } => {
            chunking.tokenizer = tokenizer.load()?;
            if flags.value_source("tokenizer") == Some(ValueSource::CommandLine)
                && (chunking.max_tokens.is_none() || common.execution.remote.server.is_some())
            {
                let hint =
                    "Add --max-tokens, as the model's card gives it. With --server, give the tokenizer to the server.";
                return Err(ErrorCode::BadRequest.error("The tokenizer would not be used.", hint));
            }
            common.view.format = common.view.format.or(destination.format());
            destination.fill(&files, out, |out| run_on_files(&files, Work::Chunk(chunking), common, &batch, flags, out))
        }
        Command::Info { input, common } => run_job(&input.file, Work::Info, common, flags, out),
        Command::Search { input, query, searching, common } => {
            run_job(&input.file, Work::Search(query, searching), common, flags, out)
        }
        Command::Render(render) => render.run(flags, out),
        Command::Serve { mut serving, service } => {
            serving.token = input::token(serving.token_file.take().or_else(input::token_credential).as_deref())?;
            http::serve(serving, service.settings()?)
        }
        Command::Mcp { roots, service } => mcp::serve(&roots, service.settings()?),
        Command::Check { format, models, remote, sandbox } => {
            let (text, json, error) = match remote.client()? {
                Some(client) => {
                    client.probe().map(|()| ("The server is ready.\n".into(), json!({ "ok": true }), None))?
                }
                None => sandbox
                    .reader(models.find()?, None)
                    .report(samples)
                    .map(|it| (it.to_text(), json!(it), it.error))?,
            };
            let text = if format == OutputFormat::Json { format!("{json}\n") } else { text };
            out.write_all(text.as_bytes()).map_err(Error::cannot_write)?;
            error.map_or(Ok(()), Err)
        }
        Command::Models(ModelsCommand::Install { install, models, sandbox }) => {
            install.run(models.ocr_models, sandbox.settings(0, 0), out)
        }
        Command::Models(ModelsCommand::List { format, models }) => models::list(models.ocr_models, format, out),
        Command::Generate { share } => generate::write(&share),
        Command::Worker => {
            Err(ErrorCode::Internal.error("This executable has no worker.", "Use the docmoat executable."))
        }
    }
}

fn run_on_files(
    files: &[PathBuf],
    work: Work,
    common: Common,
    batch: &Batch,
    flags: &ArgMatches,
    out: &mut dyn Write,
) -> Result {
    if let ([file], None) = (files, &batch.out_dir)
        && !file.is_dir()
    {
        return run_job(file, work, common, flags, out);
    }
    let workers = batch.workers.count(&common.execution.sandbox);
    batch.run(files, &Runner::new(work, common, flags)?, workers, out)
}

fn run_job(file: &Path, work: Work, common: Common, flags: &ArgMatches, out: &mut dyn Write) -> Result {
    let runner = Runner::new(work, common, flags)?;
    let (asides, view) = (runner.run(file, Progress::start(), out)?, runner.job.view);
    if view.bare && view.format != Some(OutputFormat::Json) && matches!(runner.job.work, Work::Read(..))
        || runner.job.is_in_lines()
    {
        asides.iter().for_each(|line| say(line));
    }
    Ok(())
}

/// Must come before any thread starts, since each inherits its mask.
fn clean_up_on_signals() {
    let signals = SigSet::from_iter([Signal::SIGINT, Signal::SIGTERM]);
    let waiter = move || signals.wait().map(kill_all_and_die);
    // With no thread to take them, the signals end this process at once, and the kernel then kills the worker.
    if signals.thread_block().is_ok() && std::thread::Builder::new().spawn(waiter).is_err() {
        let _ = signals.thread_unblock();
    }
}

impl Sandbox {
    fn program(&self) -> Program {
        let Some(path) = &self.worker else { return Program::This };
        say(&format!("docmoat: warning: documents go to {path:?}, which is sandboxed only if it locks itself down"));
        Program::At(path.clone())
    }

    fn is_strict(&self) -> bool {
        self.limits.limits == Some(Preset::Strict)
    }

    fn settings(&self, workers: usize, cache_size: u64) -> Settings {
        let mut settings = Settings::with(self.program(), workers);
        settings.limits = self.limits.resolve(None);
        settings.cache_size = cache_size;
        settings.allow_no_landlock = self.allow_no_landlock;
        settings
    }

    /// For one command, which starts each worker as it needs it and reads nothing twice.
    fn reader(&self, models: Option<OcrModels>, workers: Option<u16>) -> Reader {
        clean_up_on_signals();
        let mut settings =
            self.settings(workers.map_or(if self.is_strict() { STRICT_WORKERS } else { 0 }, usize::from), 0);
        settings.ocr_models = models;
        Reader::idle(settings, None, None)
    }
}

impl Remote {
    fn client(&self) -> Result<Option<Client>> {
        let client = |address| Ok(Client { address, token: input::token(self.token_file.as_deref())? });
        self.server.clone().map(client).transpose()
    }
}

impl Models {
    fn find(&self) -> Result<Option<OcrModels>> {
        self.ocr_models.as_deref().map_or_else(|| Ok(OcrModels::installed()), |it| OcrModels::find(it).map(Some))
    }
}

impl Workers {
    fn count(&self, sandbox: &Sandbox) -> usize {
        let default = || if sandbox.is_strict() { STRICT_WORKERS } else { default_workers() };
        self.workers.map_or_else(default, usize::from)
    }
}

impl Service {
    fn settings(&self) -> Result<Settings> {
        let ocr_models = self.models.find()?;
        if self.ocr.is_some_and(|ocr| ocr != Ocr::Off) && ocr_models.is_none() {
            return Err(Error::no_models("--ocr needs the OCR models."));
        }
        let cache_size = if self.sandbox.is_strict() { STRICT_CACHE_BYTES } else { DEFAULT_CACHE_BYTES };
        let workers = self.workers.count(&self.sandbox);
        let mut settings = self.sandbox.settings(workers, self.cache_size.unwrap_or(cache_size));
        settings.ocr = self.ocr.unwrap_or(settings.ocr);
        settings.ocr_models = ocr_models;
        Ok(settings)
    }
}
