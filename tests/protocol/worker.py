#!/usr/bin/env python3
"""A worker in miniature, after docs/protocol.md: gives each line of a text file as a block.

Run it as `docmoat read FILE --worker tests/protocol/worker.py`. It has NO sandbox, so give it only files of your own.
"""

import sys

from client import BLOCK, END, FAILURE, FALSE, NONE, READY, VERSION, Value, frame, number

DOCUMENT, SECTION, SECTION_END = 2, 4, 7
TXT, TXT_FILE, BODY, TEXT, LINE_KIND, LINE_ANCHOR = 4, 26, 4, 0, 4, 8
READ = 0


def text(words: str) -> bytes:
    return number(len(words.encode())) + words.encode()


def send(kind: int, *fields: bytes) -> None:
    sys.stdout.buffer.write(frame(number(kind), *fields))
    sys.stdout.buffer.flush()


def receive() -> Value:
    return Value(sys.stdin.buffer.read(int.from_bytes(sys.stdin.buffer.read(4), "little")))


def take_request() -> tuple[int, bytes]:
    """The task, which must be Read or Info, and the document."""
    request = receive()
    task, _first, _last = (request.number() for _ in range(3))
    request.optional(request.number)  # figures_before
    request.optional(lambda: (request.number(), request.number()))  # handover
    request.read(2)  # include_concealed, show_revisions
    request.optional(request.text)  # encoding
    request.optional(lambda: request.read(1))  # delimiter
    for _ in range(4 + 6):  # name_hint, include_location, ocr, main_only, and the limits
        request.number()
    request.optional(request.text)  # password
    return task, sys.stdin.buffer.read(request.number())


def main() -> None:
    if receive().number() != VERSION:
        return send(FAILURE, number(0), number(VERSION))
    send(READY, number(0), text("python-example"))
    task, document = take_request()
    send(DOCUMENT, number(TXT), number(TXT_FILE), number(1), NONE * 6, number(0) * 3)
    send(SECTION, number(BODY), number(1), NONE * 2, FALSE, number(TEXT), NONE, FALSE)
    for index, line in enumerate(document.decode().splitlines(), 1):
        if line and task == READ:
            place = number(LINE_KIND) + number(LINE_ANCHOR) + number(index)
            send(BLOCK, place, b"\x00" * 2, FALSE * 4, NONE * 7, text(line), number(0) * 4)
    send(SECTION_END, number(TEXT))
    send(END)


if __name__ == "__main__":
    main()
