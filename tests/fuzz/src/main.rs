//! Every fuzz target, in one program so that they share a build. `FUZZ_TARGET` chooses, and `run` sets it.
#![no_main]

mod document;
mod findings;
mod frames;
mod guard;
mod mutate;
mod options;
mod reading;
mod replies;
mod seeds;
mod stream;
// A symbolic link, since `cargo package` follows those and no path that leaves the crate.
#[allow(dead_code, reason = "it is shared with the tests, which also start real workers")]
mod wire;
mod worker;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::LazyLock;

use docmoat_protocol::Format;
use libfuzzer_sys::{Corpus, fuzz_mutator, fuzz_target, fuzzer_mutate};

/// The strict limit on a worker's memory.
const WORKER_BYTES: usize = 256 << 20;
const SUPERVISOR_BYTES: usize = 50_000_000;

#[derive(Clone, Copy)]
enum Target {
    Worker,
    Stream,
    Frames,
    Options,
    /// Office documents that are one XML file, which share their formats' names with the packages.
    Flat,
    Document(Format),
}

static TARGET: LazyLock<Target> = LazyLock::new(|| match std::env::var("FUZZ_TARGET").as_deref() {
    Ok("worker") | Err(_) => Target::Worker,
    Ok("stream") => Target::Stream,
    Ok("frames") => Target::Frames,
    Ok("options") => Target::Options,
    Ok("flat") => Target::Flat,
    Ok(name) => Target::Document(*Format::ALL.iter().find(|format| format.name() == name).expect("a known target")),
});

fn prepare() {
    if let Some(corpus) = std::env::var_os("FUZZ_CORPUS") {
        seeds::write(*TARGET, corpus.as_ref());
    }
    findings::watch_panics();
}

fuzz_target!(init: prepare(), |input: &[u8]| -> Corpus { findings::collect(input, || check(input)) });

fn check(input: &[u8]) -> Corpus {
    match *TARGET {
        Target::Worker => guard::within(WORKER_BYTES, || worker::check(input)),
        Target::Stream => guard::within(SUPERVISOR_BYTES, || stream::check(input)),
        Target::Frames => guard::within(SUPERVISOR_BYTES, || frames::check(input)),
        Target::Options => guard::within(SUPERVISOR_BYTES, || options::check(input)),
        Target::Flat => return guard::within(WORKER_BYTES, || document::check_flat(input)),
        Target::Document(format) => return guard::within(WORKER_BYTES, || document::check(format, input)),
    }
    Corpus::Keep
}

fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    let mut random = fastrand::Rng::with_seed(seed.into());
    // The libraries that unpack a file may panic on it here too.
    let mutant = catch_unwind(AssertUnwindSafe(|| match *TARGET {
        Target::Flat | Target::Document(_) => mutate::document(&data[..size], &mut random),
        Target::Worker | Target::Stream => mutate::frames(&data[..size], &mut random),
        Target::Frames | Target::Options => None,
    }));
    match mutant.ok().flatten().filter(|mutant| mutant.len() <= most) {
        Some(mutant) => {
            data[..mutant.len()].copy_from_slice(&mutant);
            mutant.len()
        }
        None => fuzzer_mutate(data, size, most),
    }
});
