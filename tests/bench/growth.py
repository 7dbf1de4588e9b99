"""What ten times the work, and twice the cores, do to time and memory."""

import os
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from statistics import median

import documents
from measure import DOCMOAT, Figure, answer, command, cpu_seconds, peaks, ratio, serving

SEARCHES = 60
# What each further worker on a long PDF may send before its turn.
MEGABYTES_AHEAD = (4 << 20) / 1e6
USUAL: list[tuple[str, int, Callable[[int], bytes]]] = [
    ("pages", 600, lambda count: documents.pdf([documents.page(45)] * count)),
    ("glyphs on one page", 10_000, lambda count: documents.pdf([documents.page(count // len(documents.SENTENCE))])),
    ("cells", 1_000_000, documents.cells),
    ("shared strings", 100_000, documents.shared_strings),
    ("paragraphs", 10_000, lambda count: documents.word(documents.paragraph() * count)),
    ("rows in one table", 5_000, documents.table_rows),
    ("slides", 300, documents.slides),
]


def growth() -> list[Figure]:
    figures = []
    for what, count, make in USUAL:
        with tempfile.TemporaryDirectory() as folder:
            usual, tenfold = Path(folder, "usual"), Path(folder, "tenfold")
            usual.write_bytes(make(count))
            tenfold.write_bytes(make(10 * count))
            time = ratio("", command(DOCMOAT, "read", tenfold), command(DOCMOAT, "read", usual), 12, rounds=5)
            before, after = (peaks(DOCMOAT, "read", file)[0] - file.stat().st_size / 1e6 for file in (usual, tenfold))
        figures.append(Figure(f"Ten times {count:,} {what}: time", time.value, 12, time.detail))
        most = round(5 + MEGABYTES_AHEAD * (len(os.sched_getaffinity(0)) - 1) * (what == "pages"))
        figures.append(
            Figure("  and the supervisor's added MB beyond the input", after - before, most, f"to {after:.1f} MB")
        )
    return figures


@contextmanager
def searches_on(cores: list[int]) -> Iterator[Callable[[], object]]:
    document, launcher = documents.pdf([documents.page(45)] * 100), ["taskset", "-c", ",".join(map(str, cores))]

    def client(address: str) -> None:
        with closing(HTTPConnection(address)) as connection:
            for _ in range(SEARCHES // len(cores)):
                answer(connection, "/v1/search?q=absent", document)

    with serving("--cache-size", "0", launcher=launcher) as server, ThreadPoolExecutor(len(cores)) as clients:
        yield lambda: list(clients.map(client, [server.address] * len(cores)))


def cores() -> list[Figure]:
    first, second = sorted(os.sched_getaffinity(0))[:2]
    with searches_on([first]) as one, searches_on([first, second]) as two:
        time = ratio(f"{SEARCHES} served searches on two cores over one", two, one, 0.65, rounds=9)
    return [Figure(time.label, time.value, time.most, time.detail)]


def long_pdf() -> list[Figure]:
    first, second = sorted(os.sched_getaffinity(0))[:2]
    with tempfile.NamedTemporaryFile() as file:
        Path(file.name).write_bytes(documents.pdf([documents.page(45)] * 5_000))
        one, two = (
            command("taskset", "-c", cores, DOCMOAT, "read", file.name) for cores in (f"{first}", f"{first},{second}")
        )
        time = ratio("A 5,000-page PDF on two cores over one", two, one, 0.6, rounds=5)
    return [Figure(time.label, time.value, time.most, time.detail)]


def csv() -> list[Figure]:
    with tempfile.NamedTemporaryFile(suffix=".csv") as file:
        Path(file.name).write_bytes(documents.numbers(50_000_000))
        spent = median(cpu_seconds(command(DOCMOAT, "read", file.name)) for _ in range(5))
    return [Figure("A 50 MB CSV of numbers, CPU seconds", spent, 1.38)]
