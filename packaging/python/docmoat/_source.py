"""A document's bytes, from a path or from memory, in a form that can be sent more than once."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterator

from ._error import Error

Source = str | os.PathLike[str] | bytes | bytearray | memoryview

_PART_BYTES = 256 << 10


class Memory:
    name = None

    def __init__(self, content: bytes) -> None:
        self._content = memoryview(content)
        self.size = len(content)

    def parts(self) -> Iterator[memoryview]:
        return (self._content[start : start + _PART_BYTES] for start in range(0, self.size, _PART_BYTES))


class File:
    """It is streamed, so one that the server refuses for its size never fills this process."""

    def __init__(self, path: str) -> None:
        self.name = os.path.basename(path)
        try:
            # abspath would drop `link/..`, and so name another file.
            self._path = path if os.path.isabs(path) else os.path.join(os.getcwd(), path)
            status = os.stat(self._path)
        except (OSError, ValueError) as error:
            # Text that was meant as the document itself must not reach a log.
            shown = repr(path) if len(path) < 256 and path.isprintable() else "The path"
            why = getattr(error, "strerror", error)
            raise Error("io", f"{shown} cannot be read: {why}.", "Check the path. Pass content as bytes.") from None
        if not stat.S_ISREG(status.st_mode):
            raise Error("io", f"{path!r} is not a regular file.", "Name a file, or pass its bytes.")
        self.size = status.st_size
        self._version = _version(status)

    def parts(self) -> Iterator[bytes]:
        changed = Error("io", f"{self._path!r} changed while it was in use.", "Try again once it has been written.")
        try:
            with open(self._path, "rb", buffering=0) as file:
                left = self.size
                while left:
                    part = file.read(min(left, _PART_BYTES))
                    if not part or _version(os.fstat(file.fileno())) != self._version:
                        raise changed
                    left -= len(part)
                    yield part
        except OSError as error:
            raise Error("io", f"{self._path!r} cannot be read: {error.strerror}.", "Check the file.") from None


Body = File | Memory
EMPTY = Memory(b"")


def _version(status: os.stat_result) -> tuple[int, int]:
    return status.st_size, status.st_mtime_ns


def body_of(source: Source) -> Body:
    if isinstance(source, bytes | bytearray | memoryview):
        return Memory(bytes(source))
    return File(os.fsdecode(source))
