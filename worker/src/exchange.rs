//! The worker's life: take a setup, lock down, say so, take one document, answer.

use std::io::{self, Read, Write};

use docmoat_model::{Answer, Job, panics};
use docmoat_protocol::{Damage, Failure, Frame, Ready, Request, Setup, VERSION, codec, exit};
use docmoat_sandbox as sandbox;
use docmoat_vision::ocr;
use nix::sys::prctl;
use nix::unistd::{self, getppid};

use crate::formats;

/// Standard input and output, unbuffered, so that nothing is read before its turn.
struct Pipes;

impl Read for Pipes {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        Ok(unistd::read(io::stdin(), buffer)?)
    }
}

impl Write for Pipes {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Ok(unistd::write(io::stdout(), bytes)?)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Speaks the worker protocol on standard input and output, and ends the process.
pub fn run() -> ! {
    // Started as /proc/self/exe, it would be listed as `exe`.
    let _ = prctl::set_name(c"docmoat-worker");
    panics::install_hook(|| sandbox::exit(exit::PANIC));
    sandbox::exit(match panics::contain(converse) {
        Some(Ok(())) => 0,
        Some(Err(status)) => status,
        None => exit::PANIC,
    })
}

/// Answers `input` as a worker would after its lock-down, and gives the exit status.
///
/// This parses with no sandbox of its own, and makes no trial. It is public for fuzzers alone.
#[doc(hidden)]
pub fn converse_unsandboxed(mut input: &[u8], out: &mut dyn Write) -> i32 {
    let outcome = take_setup(&mut input, out).and_then(|setup| {
        let Some(setup) = setup else { return Ok(()) };
        // A real worker's memory limit would refuse a claim that this process must not try to meet.
        let memory_bytes = setup.memory_bytes.min(input.len() as u64);
        take_document(memory_bytes, &mut input, out)
    });
    outcome.err().unwrap_or(0)
}

/// Fails with an exit status.
type Outcome<T = ()> = Result<T, i32>;

fn converse() -> Outcome {
    let Some(setup) = take_setup(&mut Pipes, &mut Pipes)? else { return Ok(()) };
    let parent = getppid();
    let landlock_abi = match sandbox::lock_down(&setup, ocr::run_on_this_thread) {
        Ok(abi) => abi,
        Err(failure) => return send(Frame::Failure(failure), &mut Pipes),
    };
    send(Frame::Ready(Ready { landlock_abi, parser_version: env!("PARSER_VERSION").into() }), &mut Pipes)?;
    if let Some(trial) = setup.trial {
        return send(Frame::Probe(sandbox::attempt(trial.probe, &setup, parent)), &mut Pipes);
    }
    take_document(setup.memory_bytes, &mut Pipes, &mut Pipes)?;
    // Stay until the input closes: the kernel forgets a process's peak memory when it ends.
    let _ = Pipes.read(&mut [0]);
    Ok(())
}

/// Gives `None` once it has told a supervisor of another version so.
fn take_setup(input: &mut dyn Read, out: &mut dyn Write) -> Outcome<Option<Setup>> {
    let setup = receive(input)?;
    // The version comes first and is read alone, since another version may lay out the rest differently.
    if codec::leading_version(&setup).ok_or(exit::BAD_INPUT)? != VERSION {
        return send(Frame::Failure(Failure::Version(VERSION)), out).map(|()| None);
    }
    codec::decode(&setup).map(Some).or(Err(exit::BAD_INPUT))
}

fn take_document(memory_bytes: u64, input: &mut dyn Read, out: &mut dyn Write) -> Outcome {
    let request: Request = codec::decode(&receive(input)?).or(Err(exit::BAD_INPUT))?;
    if request.model_bytes.iter().copied().fold(request.document_bytes, u64::saturating_add)
        >= memory_bytes.min(isize::MAX as u64)
    {
        return Err(exit::OUT_OF_MEMORY);
    }
    let document = receive_bytes(request.document_bytes as usize, input)?;
    let models = request.model_bytes.iter().map(|&length| receive_bytes(length as usize, input));
    answer_with(&request, document, models.collect::<Outcome<_>>()?, out).then_some(()).ok_or(exit::BAD_INPUT)
}

/// Writes the frames that answer `request`, and says whether `out` took them all.
///
/// This parses with no sandbox of its own. It is public for fuzzers alone.
#[doc(hidden)]
pub fn answer(request: &Request, document: Vec<u8>, out: &mut dyn Write) -> bool {
    answer_with(request, document, Vec::new(), out)
}

fn answer_with(request: &Request, document: Vec<u8>, ocr_models: Vec<Vec<u8>>, out: &mut dyn Write) -> bool {
    let job = Job::new(request, ocr_models);
    let mut answer = Answer::new(out, &job);
    let outcome = if job.options.encoding.is_some() && job.encoding.is_none() {
        Err(Failure::UnknownEncodingLabel.into())
    } else {
        panics::contain(|| formats::read(document, &job, &mut answer)).unwrap_or(Err(Damage::Structure.into()))
    };
    answer.finish(outcome).is_ok()
}

fn receive(input: &mut dyn Read) -> Outcome<Vec<u8>> {
    let mut header = [0; codec::HEADER_BYTES];
    input.read_exact(&mut header).or(Err(exit::BAD_INPUT))?;
    receive_bytes(codec::payload_length(header).or(Err(exit::BAD_INPUT))?, input)
}

fn receive_bytes(length: usize, input: &mut dyn Read) -> Outcome<Vec<u8>> {
    let mut bytes = vec![0; length];
    input.read_exact(&mut bytes).or(Err(exit::BAD_INPUT))?;
    Ok(bytes)
}

fn send(frame: Frame, out: &mut dyn Write) -> Outcome {
    let mut bytes = Vec::new();
    codec::encode(&frame, &mut bytes);
    out.write_all(&bytes).or(Err(exit::BAD_INPUT))
}
