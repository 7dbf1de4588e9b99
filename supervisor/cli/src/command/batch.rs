//! `read` and `chunk` on many documents on all cores, each of which fails alone.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs::{self, Permissions};
use std::io::{self, ErrorKind, Seek, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;

use clap::Args;
use docmoat_supervisor::internal::{Job, MORE_FOLLOWS, OutputFormat, PARTIAL_LINE, Result};
use docmoat_supervisor::{Error, ErrorCode};
use indicatif::ProgressBar;
use serde_json::json;

use super::args::Workers;
use super::folders::{self, Found};
use super::input;
use super::output::say;
use super::runner::Runner;

#[derive(Args)]
#[command(next_help_heading = "Many files")]
pub struct Batch {
    /// Write the reading of each file to a file of its own in this folder
    #[arg(long, value_name = "DIR", conflicts_with = "name")]
    pub out_dir: Option<PathBuf>,
    /// Replace outputs that exist already
    #[arg(long, requires = "out_dir")]
    overwrite: bool,
    #[command(flatten)]
    pub workers: Workers,
}

/// The lines that say what a reading left out.
type Outcome = Result<Vec<String>>;

impl Batch {
    pub fn run(&self, named: &[PathBuf], runner: &Runner, workers: usize, out: &mut dyn Write) -> Result {
        if named.iter().any(|file| input::is_standard_input(file)) {
            return Err(ErrorCode::BadRequest.error("Standard input has no name to write under.", "Name a file."));
        } else if self.out_dir.is_none() && !runner.job.is_in_lines() {
            return Err(
                ErrorCode::BadRequest.error("A folder or several files are named.", "Pass --out-dir to read them all.")
            );
        }
        let (files, says_asides) =
            (folders::expand(named, self.out_dir.as_deref())?, runner.job.view.bare || runner.job.is_in_lines());
        let Some(folder) = &self.out_dir else {
            let cut = |index: usize, lines: &mut Vec<u8>| runner.run_patiently(&files[index].path, lines);
            return conclude(&in_order(&files, workers, says_asides, cut, out)?);
        };
        fs::create_dir_all(folder).map_err(|error| match error.kind() {
            ErrorKind::AlreadyExists => {
                ErrorCode::Io.error(format!("{folder:?} is not a folder."), "Give another --out-dir.")
            }
            _ => cannot_save(folder, &error),
        })?;
        let outputs = output_paths(folder, &files, &runner.job);
        let convert = |index: usize, _: &mut Vec<u8>| self.convert(&files[index].path, folder, &outputs[index], runner);
        let outcomes = in_order(&files, workers, says_asides, convert, out)?;
        let listing = listing(&files, &outputs, &outcomes, runner.job.view.format.unwrap_or_default());
        out.write_all(listing.as_bytes()).map_err(Error::cannot_write)?;
        conclude(&outcomes)
    }

    /// The reading goes to a file with no name first, so that a failure or Ctrl-C leaves nothing that looks whole.
    fn convert(&self, file: &Path, folder: &Path, output: &Path, runner: &Runner) -> Outcome {
        let failed = |error: io::Error| cannot_save(output, &error);
        if !self.overwrite && output.symlink_metadata().is_ok() {
            return Err(failed(ErrorKind::AlreadyExists.into()));
        }
        let mut draft = tempfile::tempfile_in(folder).map_err(failed)?;
        let asides = runner.run_patiently(file, &mut draft)?;
        output.parent().map_or(Ok(()), fs::create_dir_all).map_err(failed)?;
        let named = tempfile::Builder::new().permissions(Permissions::from_mode(0o666)).tempfile_in(folder);
        let mut named = named.map_err(failed)?;
        draft.rewind().and_then(|()| io::copy(&mut draft, named.as_file_mut())).map_err(failed)?;
        // A rename is all or nothing, and follows no link.
        let saved = if self.overwrite { named.persist(output) } else { named.persist_noclobber(output) };
        saved.map_err(|refusal| failed(refusal.error))?;
        Ok(asides)
    }
}

/// Does `work` for each file on all cores. Any JSON lines that it gives are written in the files' order, with their `file`.
fn in_order(
    files: &[Found],
    workers: usize,
    says_asides: bool,
    work: impl Fn(usize, &mut Vec<u8>) -> Outcome + Sync,
    out: &mut dyn Write,
) -> Result<Vec<Outcome>> {
    let (next, progress, (sender, done)) =
        (AtomicUsize::new(0), ProgressBar::new(files.len() as u64), mpsc::sync_channel(workers));
    std::thread::scope(|scope| {
        for sender in vec![sender; workers.min(files.len())] {
            let (next, work) = (&next, &work);
            let take_turns = move || {
                let mut turns =
                    std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed)).take_while(|&it| it < files.len());
                turns.try_for_each(|index| {
                    let mut lines = Vec::new();
                    sender.send((index, work(index, &mut lines), lines)).ok()
                })
            };
            // With fewer threads the work only takes longer.
            let _ = std::thread::Builder::new().spawn_scoped(scope, take_turns);
        }
        let (mut early, mut outcomes) = (BTreeMap::new(), Vec::new());
        for (index, outcome, lines) in done {
            progress.inc(1);
            early.insert(index, (outcome, lines));
            while let Some((outcome, lines)) = early.remove(&outcomes.len()) {
                let path = &files[outcomes.len()].path;
                let opening = format!(r#"{{"file":{},"#, json!(path.to_string_lossy()));
                // A file that has failed gives no chunk, so that no part of it passes for the whole.
                let lines = lines.split_inclusive(|&byte| byte == b'\n').filter(|_| outcome.is_ok());
                let lines: Vec<u8> =
                    lines.flat_map(|line| [opening.as_bytes(), &line[1..]]).flatten().copied().collect();
                progress.suspend(|| {
                    remark(path, &outcome, says_asides);
                    if lines.is_empty() { Ok(()) } else { out.write_all(&lines).map_err(Error::cannot_write) }
                })?;
                outcomes.push(outcome);
            }
        }
        progress.finish_and_clear();
        let no_thread =
            || ErrorCode::Busy.error("No thread could be started.", "Try again, or raise the limit on processes.");
        if outcomes.len() == files.len() { Ok(outcomes) } else { Err(no_thread()) }
    })
}

/// Names that differ by more than letter case, from each other and from any input in the folder.
fn output_paths(folder: &Path, files: &[Found], job: &Job) -> Vec<PathBuf> {
    let extension = match job.view.format.unwrap_or_default() {
        _ if job.is_in_lines() => "jsonl",
        OutputFormat::Markdown => "md",
        OutputFormat::Text => "txt",
        OutputFormat::Json => "json",
    };
    let folded = |path: &Path| path.to_string_lossy().to_lowercase();
    let real_folder = folder.canonicalize().unwrap_or_else(|_| folder.into());
    let real_files = files.iter().filter_map(|file| file.path.canonicalize().ok());
    let mut taken: HashSet<String> =
        real_files.filter_map(|file| file.strip_prefix(&real_folder).ok().map(folded)).collect();
    let mut uses = HashMap::<String, usize>::new();
    let path_for = |file: &Found| loop {
        let mut name = file.within.join(file.path.file_name().unwrap_or_default()).into_os_string();
        let count = uses.entry(folded(name.as_ref())).and_modify(|count| *count += 1).or_insert(1);
        name.push(if *count == 1 { format!(".{extension}") } else { format!("-{count}.{extension}") });
        if taken.insert(folded(name.as_ref())) {
            break folder.join(name);
        }
    };
    files.iter().map(path_for).collect()
}

fn cannot_save(path: &Path, error: &io::Error) -> Error {
    if error.kind() == ErrorKind::AlreadyExists {
        return ErrorCode::Io.error(format!("{path:?} exists already."), "Pass --overwrite, or another --out-dir.");
    }
    let hint = match error.kind() {
        ErrorKind::InvalidFilename => "Give the input or the folder a shorter name.",
        _ => "Check --out-dir and the room on its disk.",
    };
    ErrorCode::Io.error(format!("{path:?} cannot be written: {error}."), hint)
}

/// The debug form of a path escapes whatever a terminal would act on.
fn remark(file: &Path, outcome: &Outcome, says_asides: bool) {
    match outcome {
        Err(error) => say(&format!("docmoat: {file:?}: {error}")),
        Ok(asides) if says_asides => asides.iter().for_each(|line| say(&format!("{file:?}: {line}"))),
        Ok(_) => {}
    }
}

fn is_partial(asides: &[String]) -> bool {
    asides.iter().any(|line| line == PARTIAL_LINE || line.starts_with(MORE_FOLLOWS))
}

fn listing(files: &[Found], outputs: &[PathBuf], outcomes: &[Outcome], format: OutputFormat) -> String {
    let rows = files.iter().map(|file| &file.path).zip(outputs).zip(outcomes);
    if format == OutputFormat::Json {
        let entries = rows.map(|((file, output), outcome)| match (file.to_string_lossy(), outcome) {
            (input, Ok(asides)) => {
                json!({ "input": input, "output": output.to_string_lossy(), "partial": is_partial(asides) })
            }
            (input, Err(error)) => json!({ "input": input, "error": error }),
        });
        return format!("{}\n", json!({ "files": entries.collect::<Vec<_>>() }));
    }
    let lines = rows.map(|((file, output), outcome)| match outcome {
        Ok(asides) => format!("{file:?} -> {output:?}{}\n", if is_partial(asides) { " (partial)" } else { "" }),
        Err(error) => format!("{file:?} failed: {}\n", error.code.name()),
    });
    lines.collect()
}

fn conclude(outcomes: &[Outcome]) -> Result {
    let (read, partial) =
        (outcomes.iter().flatten().count(), outcomes.iter().flatten().filter(|it| is_partial(it)).count());
    let summary = format!("Files read: {read} of {}. In part: {partial}.", outcomes.len());
    match outcomes.iter().find_map(|outcome| outcome.as_ref().err()) {
        Some(first) => Err(first.code.error(summary, "Each failure is above, with its next step.")),
        None => {
            say(&format!("docmoat: {summary}"));
            Ok(())
        }
    }
}
