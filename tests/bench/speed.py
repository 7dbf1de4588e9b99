"""docmoat beside other programs, and a piece beside the whole."""

import json
import re
import subprocess
import sys
import time
from http.client import HTTPConnection
from pathlib import Path
from statistics import median

from measure import DOCMOAT, LARGE, ROOT, Figure, answer, command, peaks, ratio, seconds, serving

ONE_PAGE = ROOT / "fixtures/samples/sample.pdf"
WORKBOOK = LARGE / "big.xlsx"
RACES = {"pdf": "602 PDF pages", "xlsx": "1M cells", "docx": "10,000 paragraphs", "pptx": "300 slides"}


def race() -> list[Figure]:
    said = subprocess.run(
        [sys.executable, LARGE.parents[1] / "race"], cwd=ROOT, stdout=subprocess.PIPE, text=True
    ).stdout
    rows = re.findall(r"\*\.(\w+) +docmoat (\S+) s +(\S+) (\S+) s +ratio (\S+) +target (\S+)", said)
    if not rows:
        raise RuntimeError(f"race gave no figures: {said}")
    return [
        Figure(f"{RACES[kind]} / {peer}", float(share), float(most), f"{ours} s against {theirs} s", is_ratio=True)
        for kind, ours, peer, theirs, share, most in rows
    ]


def small() -> list[Figure]:
    whole_command = command(DOCMOAT, "read", ONE_PAGE)
    figures = [ratio("One page, whole command / pdftotext", whole_command, command("pdftotext", ONE_PAGE, "-"), 1, 200)]
    with serving("--cache-size", "0") as server:
        connection, document = HTTPConnection(server.address), ONE_PAGE.read_bytes()
        bubblewrap = command("bwrap", "--unshare-all", "--ro-bind", "/", "/", "true")
        label = "One page, warm server / an empty bwrap"
        return [
            *figures,
            ratio(label, lambda: answer(connection, "/v1/read", document), bubblewrap, 0.5, 200, pause=0.02),
        ]


def page_count(file: Path) -> int:
    return int(
        json.loads(subprocess.check_output([DOCMOAT, "info", file, "--format", "json"]))["document"]["section_count"]
    )


def first_piece() -> list[Figure]:
    files = {"longest PDF": max(LARGE.glob("*.pdf"), key=page_count), "1M cells": WORKBOOK}
    return [
        ratio(
            f"First piece of the {what} / whole read", command(*read, "--max-chars", "16000"), command(*read), 0.1, 15
        )
        for what, file in files.items()
        for read in [(DOCMOAT, "read", str(file))]
    ]


def memory() -> list[Figure]:
    supervisor, worker = peaks(DOCMOAT, "read", WORKBOOK)
    return [Figure("Peak MB on 1M cells", supervisor + worker, 50, f"supervisor {supervisor:.1f}, worker {worker:.1f}")]


def paging() -> list[Figure]:
    """Neither side parses its replies. Each round has a new server, and so an empty cache."""
    document = WORKBOOK.read_bytes()

    def whole() -> float:
        with serving() as server:
            return seconds(lambda: answer(HTTPConnection(server.address), "/v1/read?whole=true", document))

    def paged() -> float:
        with serving() as server:
            connection, started = HTTPConnection(server.address), time.perf_counter()
            handle = json.loads(answer(connection, "/v1/documents", document))["document"]
            cursor: str | None = ""
            while cursor is not None:
                connection.request("POST", f"/v1/read?document={handle}&cursor={cursor}")
                reply = connection.getresponse()
                if reply.read() and reply.status != 200:
                    raise RuntimeError(f"a piece gave {reply.status}")
                cursor = reply.getheader("X-Docmoat-Next-Cursor")
            return time.perf_counter() - started

    ours, once = map(median, zip(*((paged(), whole()) for _ in range(5)), strict=True))
    return [Figure("Paging 1M cells by a handle, in whole reads", ours / once, 3, f"{ours:.2f} s against {once:.2f} s")]
