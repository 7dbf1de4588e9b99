#!/usr/bin/env python3
"""A supervisor in miniature, after docs/protocol.md: prints the text that `docmoat worker` reads from FILE.

It trusts the worker, which the real supervisor never does.
"""

import io
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO

VERSION = 2
FAILURE, READY, BLOCK, END = 0, 1, 5, 8
NONE = FALSE = b"\x00"


def number(value: int) -> bytes:
    if value < 251:
        return bytes([value])
    return b"\xfc" + value.to_bytes(4, "little") if value < 1 << 32 else b"\xfd" + value.to_bytes(8, "little")


def frame(*fields: bytes) -> bytes:
    value = b"".join(fields)
    return len(value).to_bytes(4, "little") + value


class Value(io.BytesIO):
    def number(self) -> int:
        first = self.read(1)[0]
        return first if first < 251 else int.from_bytes(self.read(2 << (first - 251)), "little")

    def text(self) -> str:
        return self.read(self.number()).decode()

    def optional(self, read: Callable[[], object]) -> None:
        if self.read(1) != NONE:
            read()

    def anchor(self) -> list[int]:
        return [self.number() for _ in range({0: 0, 2: 2, 9: 3}.get(self.number(), 1))]

    def block_text(self) -> str:
        self.number()  # kind
        self.anchor()
        self.read(6)  # level, quote_depth, hidden, continued, resumes, header
        self.optional(self.number)  # figure
        self.optional(self.number)  # origin
        self.optional(self.anchor)  # refers_to
        self.optional(self.text)  # label
        self.optional(self.text)  # prompt
        self.optional(lambda: [self.number() for _ in range(3)])  # table
        self.optional(lambda: self.read(16))  # bbox
        return self.text()


def receive(pipe: IO[bytes]) -> tuple[int, Value]:
    value = Value(pipe.read(int.from_bytes(pipe.read(4), "little")))
    if not value.getvalue():
        sys.exit("The worker ended early.")
    kind = value.number()
    if kind == FAILURE:
        sys.exit(f"The worker gave up: Failure {value.read().hex(' ')}")
    return kind, value


def read(document: bytes) -> Iterator[str]:
    command = [os.environ.get("DOCMOAT", "docmoat"), "worker"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as worker:
        assert worker.stdin and worker.stdout
        worker.stdin.write(frame(number(VERSION), number(512 << 20), number(45), FALSE, FALSE, NONE))
        worker.stdin.flush()
        if receive(worker.stdout)[0] != READY:
            sys.exit("The worker is not locked down.")
        task_and_sections = number(0) + number(1) + number(0xFFFF_FFFF) + NONE * 2
        options = FALSE + FALSE + NONE + NONE + number(0) + FALSE + number(0) + FALSE
        limits = b"".join(map(number, [10_000, 20_000, 1 << 30, 256, 50_000_000, 100 << 20]))
        worker.stdin.write(frame(task_and_sections, options, limits, NONE, number(len(document)), number(0)))
        worker.stdin.write(document)
        worker.stdin.flush()
        while (received := receive(worker.stdout))[0] != END:
            if received[0] == BLOCK and (text := received[1].block_text()):
                yield text


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    for block in read(Path(sys.argv[1]).read_bytes()):
        print(block)
