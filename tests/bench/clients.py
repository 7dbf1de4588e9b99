"""The installed Python package beside a bare request, and beside markitdown."""

import sys
import tempfile
from http.client import HTTPConnection
from pathlib import Path
from statistics import median
from time import sleep

from measure import Figure, answer, command, ratio, seconds, serving

ROUNDS = 500
# Long enough for the server to have its next worker ready.
PAUSE = 0.02


def one_page(folder: str) -> Path:
    from reportlab.pdfgen.canvas import Canvas

    path = Path(folder, "page.pdf")
    canvas = Canvas(str(path), invariant=True)
    for line in range(50):
        canvas.drawString(72, 780 - 14 * line - 10 * (line // 5), f"Line {line} of a page of prose that says little.")
    canvas.save()
    return path


def python() -> list[Figure]:
    """The bare request asks only for JSON, on an open connection, with the bytes at hand, and decodes nothing."""
    import docmoat

    with tempfile.TemporaryDirectory() as folder, serving() as server:
        path = one_page(folder)
        connection, document = HTTPConnection(server.address), path.read_bytes()
        times = []
        for work in [lambda: docmoat.read(path), lambda: answer(connection, "/v1/read?whole=true", document)] * ROUNDS:
            sleep(PAUSE)
            times.append(seconds(work))
        own, bare = 1000 * median(times[2::2]), 1000 * median(times[3::2])
        ours = f"import docmoat; assert 'Line 49' in docmoat.read({str(path)!r}).markdown"
        theirs = f"import markitdown; assert 'Line 49' in markitdown.MarkItDown().convert({str(path)!r}).markdown"
        first = [command(sys.executable, "-c", script) for script in (ours, theirs)]
        return [
            Figure("Warm docmoat.read, ms over a bare request", own - bare, 2, f"{own:.2f} ms against {bare:.2f} ms"),
            ratio("Python's start to a first result / markitdown", first[0], first[1], 1, 15),
        ]
