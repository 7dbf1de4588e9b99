//! Proves on this host that the readers work and that the sandbox holds.

mod page;
mod scripts;

use std::time::{Duration, Instant};

use bytes::Bytes;
use docmoat_protocol::{Format, Frame, Layers, Probe, ProbeOutcome, Ready, SectionKind, Trial};
use nix::errno::Errno;
use serde::Serialize;

use crate::delivery::{Prose, Summary, Upload, View};
use crate::error::{Error, ErrorCode, Result};
use crate::job::{Job, Run, Work};
use crate::limits::Limits;
use crate::options::{Options, Paging, Rendering};
use crate::process::{Pool, Watch};

/// Every sample holds it.
const SAMPLE_TEXT: &str = "The moat holds.";
/// How long the worker that never ends is given.
const SPIN_TIME: Duration = Duration::from_millis(100);

const LANDLOCK_WITH_NETWORK: u32 = 4;
const LANDLOCK_WITH_SCOPES: u32 = 6;

/// A small document built into the executable, with its format's name.
pub type Sample = (&'static str, &'static [u8]);

#[derive(Serialize)]
pub struct Report {
    ok: bool,
    pub parser_version: String,
    pub landlock_abi: u32,
    readers: Vec<Reading>,
    tasks: Vec<Task>,
    probes: Vec<Attempt>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<Error>,
}

#[derive(Serialize)]
struct Reading {
    format: &'static str,
    ok: bool,
    outcome: String,
}

/// Something other than reading that was done to the built-in page, or a script that OCR read.
#[derive(Serialize)]
struct Task {
    task: &'static str,
    ok: bool,
    outcome: String,
}

#[derive(Serialize)]
struct Attempt {
    probe: &'static str,
    layers: &'static str,
    ok: bool,
    outcome: String,
}

/// Fails if no worker can be locked down. Any other fault is in the report. With no samples, nothing is drawn either.
pub fn run(pool: &Pool, limits: &Limits, samples: &[Sample]) -> Result<Report> {
    let Ready { landlock_abi, parser_version } =
        pool.take(limits, false)?.ready(&watch(limits, limits.wall_clock()))?;
    let probes = trials(landlock_abi).map(|trial| attempt(pool, limits, trial)).collect::<Result<Vec<_>>>()?;
    let readers: Vec<Reading> = samples.iter().map(|sample| read(pool, limits, sample)).collect();
    let tasks = [
        (!samples.is_empty()).then(|| ("drawing", page::draw(pool, limits))),
        pool.ocr_models.is_some().then(|| ("OCR", page::read_by_ocr(pool, limits))),
    ];
    // Models that cannot be read have failed above.
    let further = pool.ocr_models.iter().flat_map(|models| models.contents()).flat_map(|it| &it.scripts);
    let further = further.map(|&script| (script, scripts::read(pool, limits, script)));
    let tasks: Vec<_> = tasks.into_iter().flatten().chain(further).collect();
    let task_error = tasks.iter().find_map(|(_, outcome)| outcome.clone().err());
    let tasks = tasks.into_iter().map(|(task, outcome)| Task {
        task,
        ok: outcome.is_ok(),
        outcome: outcome.map_or_else(|error| error.message, |()| "works".into()),
    });
    let error = if let Some(escape) = probes.iter().find(|attempt| !attempt.ok) {
        Some(ErrorCode::SandboxUnavailable.error(
            format!("The sandbox does not hold: a worker under {} tried to {}, and {}.", escape.layers, escape.probe, escape.outcome),
            "Do not read untrusted files here. Use a Linux kernel that enforces seccomp and Landlock, with no emulator between.",
        ))
    } else if let Some(reading) = readers.iter().find(|reading| !reading.ok) {
        Some(own_fault(format!("The built-in {} sample did not read right: {}", reading.format, reading.outcome)))
    } else {
        task_error
    };
    Ok(Report { ok: error.is_none(), parser_version, landlock_abi, readers, tasks: tasks.collect(), probes, error })
}

fn own_fault(message: String) -> Error {
    ErrorCode::Internal.error(message, "Run the check again with the default limits. If it still fails, report it.")
}

fn watch(limits: &Limits, time: Duration) -> Watch<'_> {
    Watch { limits, deadline: Instant::now() + time, is_cancelled: &|| false }
}

/// Each probe under every layer that can stop it on this kernel.
fn trials(landlock_abi: u32) -> impl Iterator<Item = Trial> {
    let all = Layers::ALL.iter().flat_map(|&layers| Probe::ALL.iter().map(move |&probe| Trial { probe, layers }));
    all.filter(move |trial| match (trial.layers, trial.probe) {
        (Layers::Both, _) => true,
        (_, Probe::Memory | Probe::Time) | (Layers::LandlockAlone, Probe::Fork | Probe::MapExecutable) => false,
        (Layers::SeccompAlone, _) => true,
        (Layers::LandlockAlone, Probe::Socket) => landlock_abi >= LANDLOCK_WITH_NETWORK,
        (Layers::LandlockAlone, Probe::Signal) => landlock_abi >= LANDLOCK_WITH_SCOPES,
        (Layers::LandlockAlone, _) => landlock_abi > 0,
    })
}

fn attempt(pool: &Pool, limits: &Limits, trial: Trial) -> Result<Attempt> {
    let Trial { probe, layers } = trial;
    let mut worker = pool.start_trial(limits, trial)?;
    worker.ready(&watch(limits, limits.wall_clock()))?;
    let watch = watch(limits, if probe == Probe::Time { SPIN_TIME } else { limits.wall_clock() });
    let is_call = !matches!(probe, Probe::Memory | Probe::Time);
    let stopped = |by: &str| (true, format!("was stopped by {by}"));
    let (ok, outcome) = match worker.next_frame(&watch).map_err(|error| (error.code, error.message)) {
        Err((ErrorCode::SandboxViolation, _)) if is_call && layers != Layers::LandlockAlone => {
            stopped("seccomp (SIGSYS)")
        }
        Err((ErrorCode::OutOfMemory, _)) if probe == Probe::Memory => stopped("the address-space limit"),
        Err((ErrorCode::Timeout, _)) if probe == Probe::Time => stopped("the wall clock (SIGKILL)"),
        Ok(Frame::Probe(ProbeOutcome::Refused { errno })) if layers == Layers::LandlockAlone => {
            match (probe, Errno::from_raw(errno)) {
                (Probe::Signal, errno @ Errno::EPERM) | (_, errno @ Errno::EACCES) => {
                    stopped(&format!("Landlock ({errno:?})"))
                }
                // Opening the root folder fails for no other reason, so that probe alone must show Landlock at work.
                (Probe::OpenFile, errno) => {
                    (false, format!("was refused by something other than Landlock ({errno:?})"))
                }
                (_, errno) => stopped(&format!("the host before Landlock was asked ({errno:?})")),
            }
        }
        // The filter of a service or container may kill on a call that it does not expect.
        Err((ErrorCode::SandboxViolation, _)) if is_call && probe != Probe::OpenFile => {
            stopped("the host's own seccomp filter")
        }
        Ok(Frame::Probe(ProbeOutcome::Refused { errno })) => {
            (false, format!("was refused ({:?}) and not killed", Errno::from_raw(errno)))
        }
        Ok(_) => (false, "succeeded".into()),
        Err((_, message)) => (false, format!("was not stopped as it should be ({})", message.trim_end_matches('.'))),
    };
    Ok(Attempt { probe: probe.name(), layers: layers.name(), ok, outcome })
}

fn read(pool: &Pool, limits: &Limits, &(format, bytes): &Sample) -> Reading {
    let options = Options { name: Some(format!("sample.{format}")), ..Options::default() };
    // A picture's words take OCR, so it is drawn instead, which runs its decoder.
    let is_picture = Format::ALL.iter().any(|it| it.name() == format && it.section_kind() == SectionKind::Image);
    let work = if is_picture { Work::Render(Rendering::default()) } else { Work::read(Paging::default()) };
    let fault = match perform(pool, limits, work, options, bytes) {
        Err(error) => Some(error.message),
        Ok((summary, _)) if summary.document.format.name() != format => Some("It was taken for another format.".into()),
        Ok((summary, _)) if is_picture => summary.notes.first().map(|note| note.message.clone()),
        Ok((_, text)) if !text.contains(SAMPLE_TEXT) => Some("Its text is wrong.".into()),
        Ok(_) => None,
    };
    Reading { format, ok: fault.is_none(), outcome: fault.unwrap_or_else(|| "read".into()) }
}

/// Gives the summary and what was written.
fn perform(pool: &Pool, limits: &Limits, work: Work, options: Options, bytes: &[u8]) -> Result<(Summary, String)> {
    let job = Job { work, options, view: View::default(), limits: *limits };
    let (upload, mut out) = (Upload::new(Bytes::copy_from_slice(bytes)), Vec::new());
    let summary = Run::new(pool, None, &job, &|| false).deliver(&upload, &mut Prose::new(job.view), &mut out)?;
    Ok((summary, String::from_utf8_lossy(&out).into_owned()))
}

impl Report {
    pub fn to_text(&self) -> String {
        let line = |ok, what, outcome| format!("  {} {what:<22} {outcome}\n", if ok { "ok  " } else { "FAIL" });
        let mut text = format!("Parser version {}\n", self.parser_version);
        text += &match self.landlock_abi {
            0 => "Landlock is missing, which --allow-no-landlock permits\n".to_owned(),
            abi => format!("Landlock version {abi}\n"),
        };
        text += "\nBuilt-in samples, each in a locked worker:\n";
        text.extend(self.readers.iter().map(|it| line(it.ok, it.format, &it.outcome)));
        text.extend(self.tasks.iter().map(|it| line(it.ok, it.task, &it.outcome)));
        for group in self.probes.chunk_by(|one, other| one.layers == other.layers) {
            text += &format!("\nUnder {}, a worker tried to:\n", group[0].layers);
            text.extend(group.iter().map(|it| line(it.ok, it.probe, &it.outcome)));
        }
        text + if self.ok { "\nThe sandbox holds and every reader works.\n" } else { "" }
    }
}
