//! Whatever a worker does, the job ends with the right code, claims no more than it got, and leaves no process.

use std::fs;
use std::process::Stdio;

use docmoat_protocol::*;
use wait4::Wait4;

use crate::host::{User, users};
use crate::stand_in::{HANG, StandIn};
use crate::support::wire::{PAGE_END, document, encoded, page, paragraph, ready};
use crate::support::{self, error_code, feed};

const DOCUMENT: &[u8] = b"Secret words.";

#[track_caller]
fn assert_fails(stand_in: &StandIn, document: &[u8], args: &[&str], (code, status): (&str, i32)) {
    for user in users() {
        let run = feed(stand_in.command(user, "read").args(["--format", "json"]).args(args), document);
        let reply = run.json();
        assert_eq!((error_code(&reply), run.status), (code, status), "{user:?}: {}", reply["error"]);
        assert!(reply.get("coverage").is_none());
        stand_in.assert_nothing_remains();
    }
}

#[track_caller]
fn assert_ends(script: &str, args: &[&str], expected: (&str, i32)) {
    assert_fails(&StandIn::new(script), DOCUMENT, args, expected);
}

const VIOLATION: (&str, i32) = ("protocol_violation", 5);
const CRASH: (&str, i32) = ("worker_crashed", 5);
const TIMEOUT: (&str, i32) = ("timeout", 4);
const OVER_LIMIT: (&str, i32) = ("limit_exceeded", 4);
const SHORT_TIME: &[&str] = &["--timeout", "0.5"];

#[test]
fn a_stand_in_that_behaves_is_read_with_a_warning_and_then_killed() {
    let stand_in = StandIn::new(&format!("cat ready opening block closing; {HANG}"));
    for user in users() {
        let run = feed(stand_in.command(user, "read").args(["--format", "json"]), DOCUMENT);
        assert_eq!((support::texts(&run.json()), run.status), (vec!["Some words."], 0));
        assert!(run.stderr.contains("warning"));
        stand_in.assert_nothing_remains();
    }
}

#[test]
fn a_worker_that_hangs_or_is_stopped_times_out() {
    for script in [HANG, &format!("cat ready opening block; {HANG}"), "cat ready; kill -STOP $$"] {
        assert_ends(script, SHORT_TIME, TIMEOUT);
    }
}

#[test]
fn a_trickle_of_good_frames_does_not_put_off_the_deadline() {
    assert_ends("cat ready opening; while cat block; do sleep 0.05; done", SHORT_TIME, TIMEOUT);
}

#[test]
fn a_worker_that_never_reads_cannot_block_the_supervisor() {
    let large = vec![b'a'; 2 << 20];
    let stand_in = StandIn::new(&format!("cat ready; {HANG}"));
    fs::write(stand_in.path("large"), &large).unwrap();
    let mut command = stand_in.command(User::Own, "read");
    let output = command.args(SHORT_TIME).stdin(fs::File::open(stand_in.path("large")).unwrap()).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("timeout: Reading was not done"));
    stand_in.assert_nothing_remains();

    // This one writes more than a pipe holds while the supervisor still has the document to send.
    let stand_in = StandIn::new(&format!("cat ready opening long long long long long long closing; {HANG}"))
        .with_frames("long", &[paragraph(&"a".repeat(caps::BLOCK_TEXT_BYTES))]);
    assert_eq!(feed(&mut stand_in.command(User::Own, "read"), &large).status, 0);
    stand_in.assert_nothing_remains();
}

#[test]
fn a_flood_on_either_pipe_stops_at_the_output_limit() {
    let limit = ["--max-output", "1MiB"];
    let stand_in = StandIn::new("cat ready opening; while cat long; do :; done");
    assert_fails(&stand_in.with_frames("long", &[paragraph(&"a".repeat(100_000))]), DOCUMENT, &limit, OVER_LIMIT);
    assert_ends("cat ready; cat /dev/zero >&2", &limit, OVER_LIMIT);
}

#[test]
fn garbage_is_a_protocol_violation() {
    let mut cut_short = encoded(&[paragraph("Some words.")]);
    cut_short[0] -= 1;
    let garbage: [&[u8]; 6] = [
        b"Segmentation fault\n",
        &[0, 0, 0, 0],
        &[1, 0, 0x10, 0],
        // No such frame, and an `End` with a byte to spare.
        &[1, 0, 0, 0, 200],
        &[2, 0, 0, 0, 8, 0],
        &cut_short,
    ];
    for (bytes, before) in garbage.into_iter().flat_map(|bytes| [(bytes, ""), (bytes, "ready opening block")]) {
        let stand_in = StandIn::new(&format!("cat {before} garbage; {HANG}")).with("garbage", bytes);
        assert_fails(&stand_in, DOCUMENT, &[], VIOLATION);
    }
}

#[test]
fn frames_out_of_order_are_a_protocol_violation() {
    let words = || paragraph("Some words.");
    let streams = [
        vec![document(1)],
        vec![ready(), ready()],
        vec![ready(), Frame::End],
        vec![ready(), document(1), words()],
        vec![ready(), document(2), page(2)],
        vec![ready(), document(1), page(1), words(), Frame::End],
        vec![ready(), document(2), page(1), words(), PAGE_END, Frame::End],
        vec![ready(), document(1), page(1), words(), PAGE_END, page(2)],
        vec![ready(), document(u32::MAX)],
        vec![ready(), document(1), page(1), paragraph("\x1b[2J")],
    ];
    for frames in streams {
        let stand_in = StandIn::new(&format!("cat frames; {HANG}")).with_frames("frames", &frames);
        assert_fails(&stand_in, DOCUMENT, &[], VIOLATION);
    }
}

#[test]
fn a_worker_that_stops_half_way_is_never_taken_for_complete() {
    assert_ends("cat ready opening block", &[], VIOLATION);
    assert_ends("cat ready opening block; head -c 7 block", &[], VIOLATION);
    assert_ends(&format!("cat ready opening block; exec >&-; {HANG}"), &[], VIOLATION);

    let run = feed(&mut StandIn::new("cat ready opening block").command(User::Own, "read"), DOCUMENT);
    assert!(run.stdout.contains("Some words.") && !run.stdout.contains("End of document"));
    assert!(run.stdout.lines().last().unwrap().contains("the rest is missing"), "{}", run.stdout);
}

#[test]
fn each_way_of_ending_has_its_code() {
    let endings = [
        ("kill -SEGV $$", CRASH),
        ("kill -ABRT $$", CRASH),
        ("kill -KILL $$", CRASH),
        ("exit 1", CRASH),
        (&format!("exit {}", exit::PANIC), CRASH),
        (&format!("exit {}", exit::OUT_OF_MEMORY), ("out_of_memory", 4)),
        ("kill -SYS $$", ("sandbox_violation", 5)),
        ("kill -XCPU $$", TIMEOUT),
    ];
    for (ending, expected) in endings {
        assert_ends(&format!("ulimit -c 0; cat ready opening block; {ending}"), &[], expected);
    }
}

#[test]
fn a_child_that_holds_the_pipe_neither_delays_the_end_nor_survives() {
    assert_ends(&format!("cat ready opening; {HANG} & exit 1"), &[], CRASH);
    assert_ends(&format!("cat ready opening; {HANG} & {HANG}"), SHORT_TIME, TIMEOUT);
}

#[test]
fn standard_error_is_never_shown() {
    let stand_in = StandIn::new("cat ready; echo Secret words. >&2; exit 1");
    let run = feed(&mut stand_in.command(User::Own, "read"), DOCUMENT);
    assert!(run.stderr.contains("worker_crashed") && !(run.stdout + &run.stderr).contains("Secret"));
}

#[test]
fn no_document_byte_or_password_is_sent_before_ready() {
    for (script, is_sent) in [("exec 3>&1; cat > received", false), ("cat ready; exec 3>&1; cat > received", true)] {
        let stand_in = StandIn::new(script);
        let mut supervisor = stand_in.command(User::Own, "read");
        supervisor.env("DOCMOAT_PASSWORD", "Secret password.").stdout(Stdio::null()).stderr(Stdio::null());
        let stand_in = stand_in.with("document", DOCUMENT);
        let mut supervisor = supervisor.stdin(fs::File::open(stand_in.path("document")).unwrap()).spawn().unwrap();
        let received = || String::from_utf8_lossy(&fs::read(stand_in.path("received")).unwrap()).into_owned();
        stand_in.await_file("received");
        if is_sent {
            crate::host::eventually("the document came", || received().contains("Secret words.").then_some(()));
        } else {
            std::thread::sleep(std::time::Duration::from_millis(500));
        }
        supervisor.kill().and_then(|()| supervisor.wait()).unwrap();
        assert_eq!(received().matches("Secret").count(), if is_sent { 2 } else { 0 });
    }
}

#[test]
fn a_worker_gets_no_environment_no_path_and_a_group_of_its_own() {
    let stand_in = StandIn::new("cat /proc/$$/environ > environ; cat /proc/$$/stat > stat; echo $0 $@ > arguments");
    feed(stand_in.command(User::Own, "read").env("DOCMOAT_PASSWORD", "Secret password."), DOCUMENT);
    let seen = |name| fs::read_to_string(stand_in.path(name)).unwrap();
    assert_eq!((seen("environ").as_str(), seen("arguments").as_str()), ("", "worker\n"));
    assert_eq!(seen("stat").split(' ').nth(4), Some(stand_in.pid().unwrap().to_string().as_str()));
}

/// The frames that decode or render to the most for their size.
fn costliest_blocks() -> Vec<Block> {
    let text = |unit: &str| unit.repeat(caps::BLOCK_TEXT_BYTES / unit.len());
    let cells = (0..caps::CELLS as u32).map(|index| Cell { end: index, ..Cell::new(index + 1) }).collect();
    let table = Some(TableRow { table: 1, row: 1, columns: caps::TABLE_COLUMNS });
    let style = Style { struck: true, inserted: true, deleted: true, ..Style::default() };
    let marks = (0..caps::MARKS as u32).map(|index| Mark { start: 64 * index, end: 64 * index + 63, style }).collect();
    vec![
        Block { kind: BlockKind::Row, text: "\t".repeat(caps::CELLS - 1), table, cells, ..Block::default() },
        Block { text: text("<\n"), marks, ..Block::default() },
        // Search folds this letter to three.
        Block { text: text("\u{390}"), ..Block::default() },
    ]
}

#[test]
fn no_frames_cost_the_supervisor_35_mb() {
    let frames: Vec<Frame> = costliest_blocks().into_iter().map(Frame::Block).collect();
    let jobs: [(&str, &[&str]); 4] = [
        ("read", &["--max-output", "24MiB", "--format", "json"]),
        ("read", &["--max-output", "12MiB"]),
        ("read", &["--max-output", "12MiB", "--max-chars", "1000000000"]),
        ("search", &["--max-matches", "1000", "\u{390}"]),
    ];
    let peak = |script, operation, args: &[&str], status| {
        let stand_in = StandIn::new(script).with_frames("costly", &frames);
        let mut command = stand_in.command(User::Own, operation);
        command.args(args).args(["--timeout", "600"]).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        let ended = command.spawn().unwrap().wait4().unwrap();
        assert_eq!(ended.status.code(), Some(status));
        stand_in.assert_nothing_remains();
        ended.rusage.maxrss
    };
    // Most of this is the debug build's code.
    let least = peak("cat ready opening block closing", "read", &[], 0);
    for (operation, args) in jobs {
        let status = if operation == "read" { 4 } else { 0 };
        let most = peak("cat ready opening; while cat costly; do :; done", operation, args, status);
        assert!(most < least + 35_000_000, "{operation} {args:?} took {most} bytes, against {least}");
    }
}
