use std::io::{Read, Write};
use std::time::Duration;

use super::{HeldJob, has_ended};
use crate::support::server::{Reply, Server, wait_until};
use crate::support::*;

fn with_one_slot() -> Server {
    Server::start(&["--workers", "1"])
}

fn wait_for_slots_in_use(server: &Server, count: f64) {
    wait_until(&format!("{count} slots are in use"), || server.metric("docmoat_slots_in_use") == Some(count));
}

#[test]
fn a_worker_is_locked_ahead_of_need_and_dies_after_one_document() {
    let server = with_one_slot();
    for document in [&b"one"[..], b"\0", b"three"] {
        wait_until("a locked worker waits", || server.workers().len() == 1);
        let waiting = server.workers();
        server.post("/v1/read", document);
        server.event("job");
        assert!(waiting.into_iter().all(has_ended));
    }
}

#[test]
fn with_every_slot_taken_the_answer_is_busy_before_the_upload() {
    let server = with_one_slot();
    let held = HeldJob::start(&server);
    let mut head = [0; 12];
    server.open("POST /v1/read", &[], 1 << 20).read_exact(&mut head).unwrap();
    assert_eq!(&head, b"HTTP/1.1 429");
    let refused = server.post("/v1/read", &vec![b'a'; 4 << 20]);
    assert_eq!((refused.refusal(), refused.header("retry-after")), ((429, "busy"), Some("1")));
    assert_eq!(server.get("/healthz").status, 200);
    assert_eq!(texts(&held.finish().json()), ["held"]);
}

#[test]
fn a_client_that_cannot_retry_waits_for_a_slot() {
    let server = with_one_slot();
    let held = HeldJob::start(&server);
    let mut queued = server.open("PUT /tika", &[], 6);
    queued.write_all(b"queued").unwrap();
    wait_until("it is queued", || server.metric("docmoat_queued") == Some(1.0));
    assert_eq!(held.finish().status, 200);
    assert_eq!(Reply::from(queued).text(), "queued\n");
}

#[test]
fn a_client_that_hangs_up_gets_its_worker_killed() {
    let server = Server::start(&["--workers", "1", "--timeout", "600"]);
    let HeldJob { connection, worker } = HeldJob::start(&server);
    drop(connection);
    assert_eq!(server.event("job")["outcome"], "io");
    assert!(has_ended(worker));
    assert_eq!(server.post("/v1/read", b"next").status, 200);
}

#[test]
fn slow_uploads_hold_no_slot() {
    let server = with_one_slot();
    let mut slow = [(); 2].map(|()| server.open("POST /v1/read", &[], 8));
    slow.iter_mut().for_each(|upload| upload.write_all(b"slow").unwrap());
    wait_until("both have begun", || server.metric("docmoat_upload_bytes") == Some(2_048.0));
    assert_eq!(texts(&server.post("/v1/read", b"quick").json()), ["quick"]);
    slow.iter_mut().for_each(|upload| upload.write_all(b" one").unwrap());
    assert_eq!(slow.map(|upload| Reply::from(upload).status), [200, 200]);
}

#[test]
fn uploads_beyond_their_memory_are_busy_until_there_is_room() {
    let server = Server::start(&["--workers", "1", "--max-input", "8MiB"]);
    let document = vec![b'a'; 8 << 20];
    let mut held = [(); 2].map(|()| server.open("POST /v1/info", &[], document.len()));
    held.iter_mut().for_each(|upload| upload.write_all(&document[1..]).unwrap());
    wait_until("the room is full", || server.metric("docmoat_upload_bytes") == Some(16.0 * 1_048_576.0));
    assert_eq!(server.post("/v1/read", b"words").refusal(), (429, "busy"));
    drop(held);
    wait_until("the room is free", || server.metric("docmoat_upload_bytes") == Some(0.0));
    assert_eq!(server.post("/v1/read", b"words").status, 200);
}

#[test]
fn a_client_that_trickles_loses_its_memory() {
    let server = Server::start(&["--workers", "1", "--timeout", "600"]);
    let mut trickle = server.open("POST /v1/read", &[], 1 << 20);
    trickle.write_all(b"a").unwrap();
    wait_until("it has begun", || server.metric("docmoat_upload_bytes") > Some(0.0));
    wait_until("its memory is free", || {
        let _ = trickle.write_all(b"a");
        std::thread::sleep(Duration::from_millis(100));
        server.metric("docmoat_upload_bytes") == Some(0.0)
    });
    assert_eq!(server.event("job")["outcome"], "timeout");
}

#[test]
fn a_client_that_never_reads_its_reply_loses_its_slot() {
    let server = Server::start(&["--workers", "1", "--timeout", "600"]);
    let document = format!("{}\n", "words ".repeat(100)).repeat(40_000);
    let mut deaf = server.open("POST /v1/read?whole=true", &[], document.len());
    deaf.write_all(document.as_bytes()).unwrap();
    assert_eq!(server.event("job")["outcome"], "ok");
    wait_for_slots_in_use(&server, 0.0);
    assert!(Reply::from(deaf).body.len() < document.len());
}

#[test]
fn a_job_that_outruns_its_time_harms_no_other() {
    let server = Server::start(&["--workers", "1", "--timeout", "8"]);
    let HeldJob { connection, .. } = HeldJob::start(&server);
    assert_eq!(Reply::from(connection).refusal(), (422, "timeout"));
    assert_eq!(texts(&server.post("/v1/read", b"next").json()), ["next"]);
}

#[test]
fn a_client_that_reads_slowly_and_steadily_keeps_its_reply() {
    let server = Server::start(&["--workers", "1", "--timeout", "600"]);
    let document = format!("{}\n", "words ".repeat(100)).repeat(20_000);
    let mut steady = server.open("POST /v1/read?whole=true", &[], document.len());
    steady.write_all(document.as_bytes()).unwrap();
    for _ in 0..60 {
        steady.read_exact(&mut [0; 16 << 10]).unwrap();
        std::thread::sleep(Duration::from_millis(100));
    }
    assert!(std::io::copy(&mut steady, &mut std::io::sink()).unwrap() + (60 << 14) > document.len() as u64);
}
