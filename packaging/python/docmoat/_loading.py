"""What the loaders share: files and folders in, chunks with flat metadata out."""

from __future__ import annotations

import logging
import os
import uuid
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from typing import TYPE_CHECKING, NamedTuple

import msgspec

from ._client import Chunks, Client
from ._error import Error
from ._transport import Cancellation, cancellation

if TYPE_CHECKING:
    from .options import ChunkOptions

Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]

# These are not the fault of one file, and would otherwise leave an index empty with no error.
_STOPS_ALL = ("busy", "sandbox_unavailable", "unauthorized", "unreachable")
_FILES_AT_ONCE = min(os.cpu_count() or 1, 8)

_log = logging.getLogger("docmoat")


class Passage(NamedTuple):
    id: str
    text: str
    metadata: dict[str, str | int | bool]


def load(paths: Paths, client: Client, options: ChunkOptions, failures: dict[str, Error]) -> Iterator[Passage]:
    """A file that fails goes into `failures`, unless it is the only one named."""
    failures.clear()
    if isinstance(paths, str | os.PathLike):
        if not os.path.isdir(paths):
            yield from _passages(os.fspath(paths), _chunks(paths, client, options))
            return
        paths = [paths]
    has_read = False
    with closing(_started(_files(paths), client, options)) as jobs:
        for path, job in jobs:
            try:
                chunks = job.result()
            except Error as error:
                if error.code in _STOPS_ALL:
                    raise
                failures[path] = error
                _log.warning("%r was not read: %s", path, error)
            else:
                has_read = True
                yield from _passages(path, chunks)
    # An option such as `range` suits only some files. One that suits none is the caller's fault.
    if not has_read and (refusal := next((it for it in failures.values() if it.code == "bad_request"), None)):
        raise refusal


def _chunks(path: str | os.PathLike[str], client: Client, options: ChunkOptions) -> Chunks:
    """With no chunk to carry its limitations, a scan that was not read would be lost without a word."""
    chunks = client.chunk(path, **options)
    if not chunks and chunks.coverage.extracted != "complete":
        why = " ".join(dict.fromkeys(limitation.message for limitation in chunks.limitations))
        raise Error("no_text", "None of the document's text was read.", why)
    return chunks


def _started(
    files: Iterable[str], client: Client, options: ChunkOptions
) -> Generator[tuple[str, Future[Chunks]], None, None]:
    """Closing it kills the workers that are reading ahead."""

    def read(path: str, cancel: Cancellation) -> Chunks:
        cancellation.set(cancel)
        return _chunks(path, client, options)

    jobs: deque[tuple[str, Future[Chunks], Cancellation]] = deque()
    with ThreadPoolExecutor(_FILES_AT_ONCE) as threads:
        try:
            for path in files:
                cancel = Cancellation()
                jobs.append((path, threads.submit(read, path, cancel), cancel))
                if len(jobs) > _FILES_AT_ONCE:
                    yield jobs[0][:2]
                    jobs.popleft()
            yield from (job[:2] for job in jobs)
        finally:
            for *_, cancel in jobs:
                cancel.ask()


def _files(paths: Iterable[str | os.PathLike[str]]) -> Iterator[str]:
    """As on the command line, a folder's links, dot files and Office lock files are passed over."""
    for path in paths:
        try:
            entries = sorted(os.scandir(path), key=lambda entry: entry.name)
        except OSError:
            # A folder that cannot be listed then fails as a file does.
            yield os.fspath(path)
        else:
            yield from _files(it.path for it in entries if not (it.is_symlink() or it.name.startswith((".", "~$"))))


def _passages(path: str, chunks: Chunks) -> Iterator[Passage]:
    """Values are strings, numbers and booleans, which every vector store takes."""
    source = path.encode(errors="replace").decode()
    shared = {
        "source": source,
        "format": chunks.document.format,
        "sha256": chunks.document.sha256,
        "title": chunks.document.title,
        "extracted": chunks.coverage.extracted,
        "limitations": ",".join(dict.fromkeys(limitation.code for limitation in chunks.limitations)),
    }
    for chunk in chunks:
        own = {
            "from": chunk.from_,
            "to": chunk.to,
            "section": next(iter(chunk.sections), None),
            "headings": " > ".join(chunk.headings),
            "attachment": chunk.attachment,
            "hidden": chunk.hidden,
            "boxes": msgspec.json.encode(chunk.boxes).decode() if chunk.boxes else None,
        }
        metadata = {name: value for name, value in [*shared.items(), *own.items()] if value is not None}
        # Two copies of a file have the same chunks, and some stores take only a UUID.
        yield Passage(str(uuid.uuid5(uuid.NAMESPACE_URL, f"{source}#{chunk.id}")), chunk.text, metadata)
