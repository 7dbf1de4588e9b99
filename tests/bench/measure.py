"""Times commands and servers, and watches their memory."""

import json
import os
import resource
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from statistics import median

ROOT = Path(__file__).resolve().parents[2]
DOCMOAT = os.environ.get("DOCMOAT", str(ROOT / "target/release/docmoat"))
LARGE = Path(os.environ.get("LARGE", ROOT.parent / "shared/conformance/data/large"))

# No run may find the OCR models of whoever measures.
os.environ["XDG_DATA_HOME"] = os.devnull

Command = Sequence[str | Path]


@dataclass
class Figure:
    label: str
    value: float
    most: float
    detail: str = ""
    is_ratio: bool = False


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def cpu_seconds(work: Callable[[], object]) -> float:
    """Of the processes that it starts."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    work()
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def command(*words: str | Path) -> Callable[[], object]:
    return lambda: subprocess.run(words, stdout=subprocess.DEVNULL, check=True)


def ratio(
    label: str, ours: Callable[[], object], theirs: Callable[[], object], most: float, rounds: int, pause: float = 0
) -> Figure:
    """Medians of runs that take turns, so that both meet the same machine."""
    times = []
    for work in [ours, theirs] * (rounds + 1):
        time.sleep(pause)
        times.append(seconds(work))
    own, other = median(times[2::2]), median(times[3::2])
    return Figure(label, own / other, most, f"{1000 * own:.2f} ms against {1000 * other:.2f} ms", is_ratio=True)


def children(pid: int) -> list[int]:
    found = []
    for status in Path("/proc").glob("[0-9]*/status"):
        with suppress(OSError):
            found += [int(status.parent.name)] * (f"\nPPid:\t{pid}\n" in status.read_text())
    return found


def megabytes(pid: int, field: str) -> float:
    with suppress(OSError, IndexError):
        return int(Path(f"/proc/{pid}/status").read_text().split(f"{field}:")[1].split()[0]) * 1024 / 1e6
    return 0


def peaks(*words: str | Path) -> tuple[float, float]:
    """The resident peaks of the supervisor and of its worker, in MB, as last seen before each ended."""
    supervisor, worker, workers = 0.0, 0.0, list[int]()
    with subprocess.Popen(words, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            workers = workers or children(process.pid)
            supervisor = max(supervisor, megabytes(process.pid, "VmHWM"))
            worker = max([worker, *(megabytes(pid, "VmHWM") for pid in workers)])
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, words)
    return supervisor, worker


@dataclass
class Server:
    pid: int
    address: str


@contextmanager
def serving(*flags: str, launcher: Command = ()) -> Iterator[Server]:
    words = [*launcher, DOCMOAT, "serve", "--listen", "127.0.0.1:0", "--exit-on-stdin-close", *flags]
    with tempfile.NamedTemporaryFile() as log, subprocess.Popen(words, stdin=subprocess.PIPE, stderr=log) as process:
        while not (said := Path(log.name).read_text()).endswith("\n") and process.poll() is None:
            time.sleep(0.01)
        yield Server(process.pid, json.loads(said)["address"])


def post(connection: HTTPConnection, target: str, body: bytes) -> tuple[int, bytes]:
    connection.request("POST", target, body)
    reply = connection.getresponse()
    return reply.status, reply.read()


def answer(connection: HTTPConnection, target: str, body: bytes) -> bytes:
    status, reply = post(connection, target, body)
    if status != 200:
        raise RuntimeError(f"{target} gave {status}: {reply!r}")
    return reply
