"""What OCR's models cost a document with no scan, and what a second core gives a scan."""

import io
import json
import os
import subprocess
import tempfile
from http.client import HTTPConnection
from pathlib import Path

import pypdfium2
from measure import DOCMOAT, LARGE, ROOT, Figure, answer, command, ratio, seconds, serving

MODELS = os.environ.get("MODELS", str(ROOT / "target/rapidocr/rapidocr/models"))
BOOK = LARGE / "freeculture.pdf"
FIRST_PAGE_OF_PROSE = 30


def no_scan() -> list[Figure]:
    document = BOOK.read_bytes()
    read = [DOCMOAT, "read", str(BOOK), "--pages", "30-60"]
    figures = [
        ratio("A text PDF with models, by command", command(*read, "--ocr-models", MODELS), command(*read), 1.05, 40)
    ]
    with serving("--cache-size", "0", "--ocr-models", MODELS) as own, serving("--cache-size", "0") as plain:
        one, other, target = HTTPConnection(own.address), HTTPConnection(plain.address), "/v1/read?pages=30-60&whole"
        ours, theirs = (lambda: answer(one, target, document)), (lambda: answer(other, target, document))
        figures.append(ratio("The same, on a server", ours, theirs, 1.05, 40, pause=0.02))
    return [Figure(it.label, it.value, it.most, it.detail) for it in figures]


def scan(pages: int) -> bytes:
    """A book's pages as JPEGs at 200 dpi."""
    book, file = pypdfium2.PdfDocument(BOOK), io.BytesIO()
    numbers = range(FIRST_PAGE_OF_PROSE, FIRST_PAGE_OF_PROSE + pages)
    first, *others = (book[number].render(scale=200 / 72, grayscale=True).to_pil() for number in numbers)
    first.save(file, "PDF", save_all=True, append_images=others, resolution=200)
    return file.getvalue()


def read_whole(path: Path, pages: int, *launcher: str) -> None:
    reading = json.loads(
        subprocess.check_output([*launcher, DOCMOAT, "read", path, "--format", "json", "--ocr-models", MODELS])
    )
    if (
        len(reading["sections"]) != pages
        or reading["next_cursor"]
        or {it["status"] for it in reading["sections"]} - {"ocr", "blank"}
    ):
        raise RuntimeError(f"the scan was not read whole: {reading['limitations']}")


def scans() -> list[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "scan.pdf"
        path.write_bytes(scan(24))
        first, second = sorted(os.sched_getaffinity(0))[:2]
        one = seconds(lambda: read_whole(path, 24, "taskset", "-c", f"{first}"))
        two = seconds(lambda: read_whole(path, 24, "taskset", "-c", f"{first},{second}"))
        path.write_bytes(scan(200))
        whole = seconds(lambda: read_whole(path, 200))
    return [
        Figure("A 24-page scan on two cores, against one", two / one, 0.6, f"{two:.1f} s against {one:.1f} s"),
        Figure("A 200-page scan under default settings, seconds", whole, 1_800),
    ]
