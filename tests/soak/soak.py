#!/usr/bin/env python3
"""Runs many jobs on one server while its clients, its workers and its host all misbehave.

It fails if a good job gets a wrong answer, any reply or log holds another job's words, memory grows, or anything is
left behind. It signals only its own server and that server's workers.
"""

import argparse
import collections
import http.client
import json
import random
import re
import resource
import shutil
import signal
import socket
import statistics
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

import documents
from server import PATIENCE, Server, status

MARKER = "Sekrit"
WORKERS, CLIENTS = 6, 4
# A good job may meet these through no fault of its own, and is then sent again.
PASSING = {"busy", "worker_crashed", "timeout"}
REFUSALS = {"unsupported", "malformed", "encrypted", "unknown_encoding", "no_text", "limit_exceeded", "out_of_memory"}
WORDS = ["water", "bridge", "tower", "garden", "stone", "market"]
TROUBLE_EVERY = 100
MEMORY_SLACK_KIB = 16 << 10


class Soak:
    def __init__(self, server: Server, seed: int, has_ocr: bool) -> None:
        self.server, self.seed, self.has_ocr = server, seed, has_ocr
        self.counts: collections.Counter[str] = collections.Counter()
        self.faults: list[str] = []
        self.memory: list[int] = []
        self.handles: collections.deque[str] = collections.deque(maxlen=100)
        self.stalled: collections.deque[socket.socket] = collections.deque()
        self.is_short = threading.Lock()

    def ask(self, job: int, document: bytes, query: str = "", route: str = "read") -> tuple[str, Any]:
        """The first outcome that is the document's own doing."""
        deadline, outcome, reply = time.monotonic() + PATIENCE, "", None
        while time.monotonic() < deadline:
            with closing(self.server.connect()) as connection:
                headers = {"X-Docmoat-Password": f"{MARKER}Password"}
                name = f"name={MARKER}Name&" if route in ("read", "chunk") else ""
                connection.request("POST", f"/v1/{route}?{name}{query}", document, headers)
                body = connection.getresponse().read()
            if set(re.findall(rb"%b(\d+)x" % MARKER.encode(), body)) - {b"%d" % job}:
                self.faults.append(f"job {job} got another job's words")
            if body.startswith(b"\x89PNG"):
                return "ok", body
            reply = json.loads(body)
            # An attachment's worker can meet trouble too, and the cache must not keep that failure.
            within = [own["error"]["code"] for own in reply.get("attachments", []) if "error" in own]
            outcome = reply.get("error", {}).get("code") or next(filter(PASSING.__contains__, within), "ok")
            self.counts[f"reply: {outcome}"] += 1
            if outcome not in PASSING:
                break
            time.sleep(0.05)
        return outcome, reply

    def good(self, job: int, dice: random.Random) -> None:
        lines = [f"{MARKER}{job}x line {number} of the text" for number in range(dice.randint(1, 9))]
        document, budget = dice.choice(documents.GOOD)(lines), dice.choice([100] + [16_000] * 9)
        text, cursor = "", ""
        while cursor is not None:
            outcome, reply = self.ask(job, document, f"max_chars={budget}&cursor={cursor}")
            if outcome != "ok":
                return self.faults.append(f"good job {job} failed: {reply}")
            text += "".join(block["text"] for section in reply["sections"] for block in section["blocks"])
            cursor = reply["next_cursor"]
        if "".join(text.split()) != "".join("".join(lines).split()) or reply["coverage"]["extracted"] != "complete":
            self.faults.append(f"good job {job} got a wrong answer: {text!r}")

    def chunked(self, job: int, dice: random.Random) -> None:
        """By a handle, which others may have pushed out by the time that it is used."""
        lines = [f"{MARKER}{job}x line {number} of the text" for number in range(dice.randint(1, 18))]
        document, outcome = dice.choice(documents.GOOD)(lines), "unknown_document"
        while outcome == "unknown_document":
            outcome, reply = self.ask(job, document, route="documents")
            if outcome == "ok":
                self.handles.append(handle := reply["document"])
                outcome, reply = self.ask(job, b"", f"document={handle}&max_chars={dice.randint(200, 900)}", "chunk")
        text = " ".join(chunk["text"] for chunk in reply.get("chunks", []))
        if not all(line in text for line in lines):
            self.faults.append(f"chunked job {job} got a wrong answer: {reply}")

    def scan(self, job: int, dice: random.Random) -> None:
        """The server draws a job's words, and must read them back from the picture, alone or in an archive."""
        words = [f"{dice.choice(WORDS)} {dice.choice(WORDS)} {job}" for _ in range(2)]
        outcome, reply = self.ask(job, documents.pdf(words), "region=60,90,200,50&zoom=3", "render")
        if outcome == "ok":
            outcome, reply = self.ask(job, dice.choice([reply, documents.zipped({"a.png": reply})]), "whole=true")
        text = " ".join(block["text"] for section in reply.get("sections", []) for block in section["blocks"])
        if text.split() != " ".join(words).split():
            self.faults.append(f"scan job {job} got a wrong answer: {reply}")

    def mutated(self, job: int, dice: random.Random) -> None:
        outcome, reply = self.ask(job, documents.mutated(dice))
        if outcome != "ok" and outcome not in REFUSALS:
            self.faults.append(f"mutated job {job} ended as {reply}")

    def bomb(self, job: int, dice: random.Random) -> None:
        outcome, _ = self.ask(job, dice.choice(documents.bombs()), "whole=true")
        if outcome not in REFUSALS:
            self.faults.append(f"bomb job {job} ended as {outcome}")

    def begin(self, document: bytes, sent_bytes: int) -> socket.socket:
        connection = self.server.connect()
        connection.request("POST", "/v1/read", document[:sent_bytes], {"Content-Length": str(len(document))})
        return connection.sock

    def hang_up(self, job: int, dice: random.Random) -> None:
        document = documents.txt([f"{MARKER}{job}x"] * 2_000)
        with suppress(ConnectionError), self.begin(document, dice.choice([0, 1_000, len(document)])):
            time.sleep(dice.random() / 200)

    def stall(self, job: int, _: random.Random) -> None:
        self.stalled.append(self.begin(documents.txt([f"{MARKER}{job}x"] * 100), 100))
        if len(self.stalled) > 8:
            self.stalled.popleft().close()

    def trouble(self, dice: random.Random) -> None:
        self.memory.append(self.server.memory_kib())
        kind = dice.choices(["kill", "stop", "nofile", "nproc"], [6, 1, 1, 1])[0]
        if kind in ("kill", "stop"):
            number, workers = signal.SIGKILL if kind == "kill" else signal.SIGSTOP, self.server.workers()
            dice.shuffle(workers)
            has_hit = any(self.server.signal_worker(pid, number) for pid in workers)
            self.counts[f"trouble: {kind}"] += has_hit
            return
        usual, _ = resource.getrlimit(resource.RLIMIT_NOFILE if kind == "nofile" else resource.RLIMIT_NPROC)
        with self.is_short:
            self.server.limit(kind, dice.randint(1, 40))
            time.sleep(0.3)
            self.server.limit(kind, usual)
            self.counts[f"trouble: low {kind}"] += 1

    def run(self, job: int) -> None:
        dice = random.Random(f"{self.seed} {job}")
        if job % TROUBLE_EVERY == 0:
            self.trouble(dice)
        kinds = [self.good, self.chunked, self.mutated, self.hang_up, self.bomb, self.stall, self.scan]
        kind = dice.choices(kinds, [650, 100, 215, 30, 4, 1, 10 * self.has_ocr])[0]
        self.counts[f"job: {kind.__name__}"] += 1
        try:
            kind(job, dice)
        except (OSError, http.client.HTTPException) as error:
            self.faults.append(f"{kind.__name__} job {job} got no reply: {error!r}")

    def check_at_rest(self, descriptors: int) -> None:
        while self.stalled:
            self.stalled.pop().close()
        # These use up any waiting worker that was killed or stopped.
        for job in range(2 * WORKERS):
            self.good(job, random.Random(job))
        deadline = time.monotonic() + 60
        while leftovers := self.leftovers(descriptors):
            if time.monotonic() > deadline:
                return self.faults.extend(leftovers)
            time.sleep(0.2)

    def leftovers(self, descriptors: int) -> list[str]:
        states, held = [status(pid, "State") for pid in self.server.workers()], self.server.descriptors()
        found = {
            f"workers are left in the states {states}": len(states) > WORKERS or set(states) - {"S"},
            f"{held} descriptors are open, where {descriptors} were": held > descriptors,
            "a slot is still in use": "slots_in_use 0\n" not in self.server.metrics(),
            "an upload still holds memory": "upload_bytes 0\n" not in self.server.metrics(),
            "a file was written": any(self.server.home.iterdir()),
        }
        return [fault for fault, is_so in found.items() if is_so]

    def check_memory(self) -> None:
        fifth = max(len(self.memory) // 5, 1)
        medians = [int(statistics.median(self.memory[at : at + fifth])) for at in range(0, len(self.memory), fifth)][:5]
        print("server memory by fifth, KiB:", *medians)
        if medians[-1] > medians[min(1, len(medians) - 1)] + MEMORY_SLACK_KIB:
            self.faults.append("memory grew")

    def check_end(self) -> None:
        metrics, workers = self.server.metrics(), self.server.workers()
        if self.server.stop() != 0 or any(status(pid, "Name") == "docmoat-worker" for pid in workers):
            self.faults.append("the server did not end cleanly")
        log = self.server.log.read_text()
        if any(secret in log + metrics for secret in [MARKER, *self.handles]):
            self.faults.append("the log or the metrics hold a marker or a handle")
        self.faults.extend(f"the log holds: {line}" for line in log.splitlines() if not line.startswith('{"time"'))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=50_000)
    parser.add_argument("--seconds", type=int, default=3_600, help="start no job after this long, and fail")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--ocr-models", type=Path, help="read scans too, which needs an optimised build")
    options, started = parser.parse_args(), time.monotonic()
    with tempfile.TemporaryDirectory() as folder:
        flags = ["--limits", "strict", "--timeout", "5", "--workers", str(WORKERS), "--cache-size", "1MiB"]
        flags += ["--handles-size", "256KiB"]
        if options.ocr_models:
            # The server may run as another user.
            models = shutil.copytree(options.ocr_models, Path(folder, "models"))
            flags += ["--ocr-models", str(models), "--max-memory", "512MiB"]
        soak = Soak(Server(Path(folder), *flags), options.seed, bool(options.ocr_models))
        soak.server.metrics()
        if not soak.server.workers():
            sys.exit("The server's workers cannot be seen. The kernel needs CONFIG_PROC_CHILDREN.")
        descriptors = soak.server.descriptors()

        def run(job: int) -> bool:
            if may_start := time.monotonic() - started < options.seconds and len(soak.faults) < 100:
                soak.run(job)
            return may_start

        with ThreadPoolExecutor(CLIENTS) as clients:
            done = sum(clients.map(run, range(options.jobs)))
        print(f"{done:,} of {options.jobs:,} jobs in {time.monotonic() - started:.0f} s")
        soak.check_at_rest(descriptors)
        soak.check_memory()
        soak.check_end()
    for name, count in sorted(soak.counts.items()):
        print(f"{count:>8,}  {name}")
    print(*soak.faults[:20], f"{len(soak.faults)} faults", sep="\n")
    return 1 if soak.faults or done < options.jobs else 0


if __name__ == "__main__":
    sys.exit(main())
