//! The `/v1` routes' query parameters. They are the command line's flags, parsed by the same definitions.

use std::error::Error as _;
use std::sync::{LazyLock, Mutex, PoisonError};

use clap::error::{ContextKind, ErrorKind};
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};
use docmoat_supervisor::internal::{Job, OutputFormat, Result, View, Work};
use docmoat_supervisor::{Chunking, Error, ErrorCode, Limits, Options, Paging, Rendering, Searching};

use crate::flags::{LimitFlags, Source};
use crate::service::one_reply;

#[derive(Clone, Copy, PartialEq)]
pub enum Operation {
    Read,
    Info,
    Search,
    Render,
    Chunk,
}

/// Built once each, since building costs more than parsing.
static PARSERS: LazyLock<Vec<Mutex<Command>>> =
    LazyLock::new(|| Operation::ALL.iter().map(|operation| Mutex::new(operation.parameters())).collect());

impl Operation {
    pub const ALL: &[Self] = &[Self::Read, Self::Info, Self::Search, Self::Render, Self::Chunk];

    pub fn name(self) -> &'static str {
        ["read", "info", "search", "render", "chunk"][self as usize]
    }

    pub fn at(path: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|operation| path.strip_prefix("/v1/") == Some(operation.name()))
    }

    pub fn parameters(self) -> Command {
        let command = Command::new(self.name()).no_binary_name(true).disable_help_flag(true);
        let switch = |name, help| Arg::new(name).long(name).action(ArgAction::SetTrue).help(help);
        let command = match self {
            Self::Read => Paging::augment_args(command)
                .arg(switch("whole", "Drop the default budgets of one reply"))
                .arg(switch("markdown", "In JSON, give the reading's Markdown too")),
            Self::Chunk => Chunking::augment_args(command),
            Self::Info => command,
            Self::Search => Searching::augment_args(command)
                .arg(Arg::new("q").long("q").required(true).help("The literal text to find")),
            Self::Render => Source::augment_args(Rendering::augment_args(command)),
        };
        let command = if self == Self::Render { command } else { Options::augment_args(View::augment_args(command)) };
        let handle = Arg::new("document").long("document").help("A handle from /v1/documents, in place of a body");
        // The server's own environment has already set the limits that a request can only lower.
        LimitFlags::augment_args(command.arg(handle)).mut_args(|arg| arg.env(None))
    }

    /// With the handle of its document, if it names one.
    pub fn job(self, query: &str, ceiling: &Limits) -> Result<(Job, Option<String>)> {
        let matches = self.parse(query)?;
        Ok((self.job_of(&matches, ceiling)?, matches.get_one("document").cloned()))
    }

    fn job_of(self, matches: &ArgMatches, ceiling: &Limits) -> Result<Job> {
        let limits = take::<LimitFlags>(matches)?.resolve(Some(ceiling));
        let work = match self {
            Self::Read if matches.get_flag("whole") => Work::read(take(matches)?),
            Self::Read => one_reply(take(matches)?, None),
            Self::Chunk => Work::Chunk(take(matches)?),
            Self::Info => Work::Info,
            Self::Search => Work::Search(matches.get_one("q").cloned().unwrap_or_default(), take(matches)?),
            Self::Render => {
                let (work, options) = (Work::Render(take(matches)?), take::<Source>(matches)?.into());
                return Ok(Job { work, options, view: View::default(), limits });
            }
        };
        let view: View = take(matches)?;
        let with_markdown = self == Self::Read && matches.get_flag("markdown");
        let view = View { format: view.format.or(Some(OutputFormat::Json)), with_markdown, ..view };
        Job { work, options: take(matches)?, view, limits }.checked()
    }

    fn parse(self, query: &str) -> Result<ArgMatches> {
        let mut parser = PARSERS[self as usize].lock().unwrap_or_else(PoisonError::into_inner);
        let mut flags = Vec::new();
        for (key, value) in form_urlencoded::parse(query.as_bytes()) {
            let long = key.replace('_', "-");
            let is_named = |arg: &&Arg| arg.get_long_and_visible_aliases().is_some_and(|names| names.contains(&&*long));
            let Some(arg) = parser.get_arguments().find(is_named) else {
                let known: Vec<&str> = parser.get_arguments().map(|arg| arg.get_id().as_str()).collect();
                let hint = format!("This route takes {}.", known.join(", "));
                return Err(ErrorCode::BadRequest.error("A query parameter is unknown.", hint));
            };
            match (arg.get_action().takes_values(), &*value.to_ascii_lowercase()) {
                // An empty value is none, so that a loop can send `cursor=` the first time round.
                (true, "") | (false, "false" | "0") => {}
                (true, _) if value.contains('\u{FFFD}') && long != "name" => {
                    return Err(not_valid(&key, "expected UTF-8"));
                }
                (true, _) => flags.push(format!("--{long}={value}")),
                (false, "" | "true" | "1") => flags.push(format!("--{long}")),
                (false, _) => return Err(not_valid(&key, "expected true or false")),
            }
        }
        parser.try_get_matches_from_mut(flags).map_err(|error| explain(&error))
    }
}

fn take<T: FromArgMatches>(matches: &ArgMatches) -> Result<T> {
    T::from_arg_matches(matches).map_err(|error| explain(&error))
}

fn explain(error: &clap::Error) -> Error {
    let context = |kind| error.get(kind).map(ToString::to_string).unwrap_or_default();
    let flag = context(ContextKind::InvalidArg);
    let why = match (error.kind(), error.source()) {
        (ErrorKind::MissingRequiredArgument, _) => "it is missing".into(),
        (ErrorKind::ArgumentConflict, _) => "it is given twice".into(),
        (_, Some(source)) => source.to_string(),
        _ => format!("expected one of {}", context(ContextKind::ValidValue)),
    };
    not_valid(&flag.trim_start_matches('-').split(' ').next().unwrap_or_default().replace('-', "_"), &why)
}

fn not_valid(parameter: &str, why: &str) -> Error {
    let message = format!("The query parameter {parameter} is not valid: {why}.");
    ErrorCode::BadRequest.error(message, "/v1/openapi.json describes each parameter.")
}
