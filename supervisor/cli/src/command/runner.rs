//! Runs a command's job on a file, with a worker of its own or on a server.

use std::io::Write;
use std::path::Path;
use std::time::{Duration, Instant};

use clap::ArgMatches;
use docmoat_supervisor::internal::{Job, Prose, Result, Work};
use docmoat_supervisor::{ErrorCode, Ocr, Reader};

use super::args::{Common, Execution};
use super::progress::Progress;
use super::{input, output};
use crate::http::Client;

const BUSY_PAUSE: Duration = Duration::from_millis(100);

pub struct Runner<'a> {
    pub job: Job,
    backend: Backend<'a>,
}

enum Backend<'a> {
    Local(Reader),
    Server(Client, &'a ArgMatches),
}

impl<'a> Runner<'a> {
    pub fn new(work: Work, common: Common, flags: &'a ArgMatches) -> Result<Self> {
        let Common { view, mut options, models, execution: Execution { password_file, remote, sandbox } } = common;
        options.password = input::password(password_file.as_deref())?;
        let mut job = Job { work, options, view, limits: sandbox.limits.resolve(None) }.checked()?;
        let backend = match remote.client()? {
            Some(client) => Backend::Server(client, flags),
            None => {
                let workers = flags.try_get_one("workers").ok().flatten().copied();
                let models = models.find();
                if !matches!(models, Ok(None)) {
                    job.options.ocr.get_or_insert(Ocr::Auto);
                }
                // A folder that is amiss stops only a job that could use it.
                let models = if job.takes_ocr() { models? } else { models.unwrap_or(None) };
                Backend::Local(sandbox.reader(models, workers))
            }
        };
        Ok(Self { job, backend })
    }

    /// Gives the lines that `--bare` leaves to be said aside.
    pub fn run(&self, file: &Path, progress: Progress, out: &mut dyn Write) -> Result<Vec<String>> {
        let mut job = self.job.clone();
        job.options.name = job.options.name.or_else(|| input::name(file));
        match &self.backend {
            Backend::Server(client, flags) => client.run(&job, flags, input::read(file, &job.limits)?.into(), out),
            Backend::Local(reader) => {
                reader.prepare();
                let document = input::read(file, &job.limits)?.into();
                let on_section = |number, count| progress.section.set(Some((number, count)));
                let while_waiting = || {
                    progress.tick();
                    output::has_no_reader()
                };
                let (mut render, mut out) = (job.renderer(), progress.before(out));
                let summary = reader.stream(&job, document, &mut *render, &mut out, &while_waiting, &on_section)?;
                Ok(Prose::asides(&summary, job.view))
            }
        }
    }

    /// Waits out a busy server, for as long as one job may take.
    pub fn run_patiently(&self, file: &Path, out: &mut dyn Write) -> Result<Vec<String>> {
        let deadline = Instant::now() + self.job.limits.timeout;
        loop {
            match self.run(file, Progress::default(), out) {
                Err(error) if error.code == ErrorCode::Busy && Instant::now() < deadline => {
                    std::thread::sleep(BUSY_PAUSE)
                }
                outcome => return outcome,
            }
        }
    }
}
