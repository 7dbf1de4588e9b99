"""The operations, over a sidecar or a remote server."""

from __future__ import annotations

import os
import threading
from collections.abc import Generator, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

import msgspec

from ._error import Error
from ._remote import Remote
from ._sidecar import Sidecar
from ._source import EMPTY, Body, Source, body_of
from ._transport import Reply, Transport
from .types import Chunk, Chunked, Findings, Handle, Info, Reading

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack

    from .options import ChunkOptions, InfoOptions, ReadOptions, RenderOptions, SearchOptions

_MOST_MATCHES_IN_REPLY = 1000


class Chunks(list[Chunk]):
    """A document's chunks, with what says whether they are all of it."""

    def __init__(self, chunked: Chunked) -> None:
        super().__init__(chunked.chunks)
        self.document = chunked.document
        self.attachments = chunked.attachments
        self.limitations = chunked.limitations
        self.coverage = chunked.coverage


class Picture(msgspec.Struct):
    """`limitations` holds the codes of what could not be drawn."""

    data: bytes
    media_type: str
    limitations: list[str]


class Upload:
    """A document that the server holds for many calls. It stands in for a path or bytes."""

    def __init__(self, transport: Transport, body: Body) -> None:
        self._transport = transport
        self._body = body
        self._handle: str | None = None
        self._is_wanted = True
        self._locks: dict[int, threading.Lock] = {}

    def __getstate__(self) -> dict[str, object]:
        return {**vars(self), "_locks": {}}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Has the server forget it now, and not when the handle expires."""
        with self._lock():
            handle, self._handle, self._is_wanted = self._handle, None, False
        # A sidecar that has ended took its handles with it.
        if handle and self._transport.server.is_started:
            with suppress(Error):
                self._transport.request("DELETE", f"documents/{handle}", {}, EMPTY)

    def _lock(self) -> threading.Lock:
        """A fork has its own, since the thread that held its parent's is not there to let go."""
        return self._locks.setdefault(os.getpid(), threading.Lock())

    def _post(self, route: str, options: Mapping[str, object]) -> Reply:
        try:
            with self._lock():
                if self._is_wanted and not self._handle:
                    self._handle = self._transport.request("POST", "documents", {}, self._body).decode(Handle).document
        except Error as error:
            if error.code != "too_large":
                raise
            self._is_wanted = False
        try:
            if handle := self._handle:
                return self._transport.request("POST", route, {**options, "document": handle}, EMPTY)
        except Error as error:
            if error.code != "unknown_document":
                raise
            self._handle = None
        # The bytes themselves are good with any replica, which a new handle might not be.
        return self._transport.request("POST", route, options, self._body)


class Client:
    """Reads through `server`, or else DOCMOAT_SERVER, or else a private sidecar. Threads and forks may share one.

    `server` is HOST:PORT, an http or https URL, or unix:PATH. `flags` are those of `docmoat serve`, for the sidecar.
    A busy server is waited for up to `busy_timeout` seconds, and a silent one up to `reply_timeout`.
    """

    def __init__(
        self,
        server: str | None = None,
        *,
        token: str | None = None,
        flags: Sequence[str] = (),
        executable: str | os.PathLike[str] | None = None,
        busy_timeout: float = 300,
        reply_timeout: float = 2000,
    ) -> None:
        if isinstance(flags, str) or (server and (flags or executable)):
            hint = "Give `flags` as a list, and only with no `server`."
            raise Error("bad_request", "The sidecar's settings would not be used.", hint)
        if not (busy_timeout >= 0 and reply_timeout > 0):
            hint = "Give seconds: from 0 for `busy_timeout`, and above 0 for `reply_timeout`."
            raise Error("bad_request", "A timeout is not valid.", hint)
        self._server, self._token = server, token
        self._sidecar = Sidecar(os.fspath(executable) if executable else None, tuple(flags))
        self._is_local = bool(flags or executable)
        self._timeouts = busy_timeout, reply_timeout

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Ends the sidecar once its calls are done. A later call starts another."""
        self._sidecar.close()

    def read(self, source: Source | Upload, **options: Unpack[ReadOptions]) -> Reading:
        """The whole document, unless `max_chars` or `max_blocks` asks for a piece and its `next_cursor`."""
        return self._post("read", source, {**options, "whole": True, "markdown": True}).decode(Reading)

    def pieces(self, source: Source | Upload, **options: Unpack[ReadOptions]) -> Generator[Reading, None, None]:
        """The document from start to end, in pieces of `max_chars` (16,000) that each suit one turn of a model."""
        if not isinstance(source, Upload):
            with self.upload(source) as upload:
                yield from self.pieces(upload, **options)
            return
        cursor = options.get("cursor")
        while True:
            piece = self._post("read", source, {**options, "cursor": cursor, "markdown": True}).decode(Reading)
            yield piece
            if not (cursor := piece.next_cursor):
                return

    def chunk(self, source: Source | Upload, **options: Unpack[ChunkOptions]) -> Chunks:
        """The document in chunks that are ready to embed and to cite."""
        return Chunks(self._post("chunk", source, options).decode(Chunked))

    def info(self, source: Source | Upload, **options: Unpack[InfoOptions]) -> Info:
        """The document's format, metadata, outline and sections."""
        return self._post("info", source, options).decode(Info)

    def search(self, source: Source | Upload, query: str, **options: Unpack[SearchOptions]) -> Findings:
        """Where a word or phrase occurs: everywhere, unless `max_matches` stops it."""
        most, cursor, earlier = options.get("max_matches"), options.get("cursor"), None
        while True:
            left = _MOST_MATCHES_IN_REPLY if most is None else most - len(earlier.matches if earlier else ())
            asked = {**options, "q": query, "cursor": cursor, "max_matches": min(left, _MOST_MATCHES_IN_REPLY)}
            found = self._post("search", source, asked).decode(Findings)
            if earlier:
                found.matches[:0] = earlier.matches
                found.limitations[:0] = [it for it in earlier.limitations if it not in found.limitations]
                if earlier.coverage.extracted == "partial":
                    found.coverage = earlier.coverage
            if not found.next_cursor or len(found.matches) == most:
                return found
            cursor, earlier = found.next_cursor, found

    def render(self, source: Source | Upload, **options: Unpack[RenderOptions]) -> Picture:
        """A page, a photo or a figure as an image that holds nothing but pixels."""
        reply = self._post("render", source, options)
        if reply.headers.get_content_maintype() != "image":
            raise reply.foreign()
        codes = reply.headers.get("X-Docmoat-Limitations")
        return Picture(reply.body, reply.headers.get_content_type(), codes.split(",") if codes else [])

    def upload(self, source: Source) -> Upload:
        """For many calls on one document. It is sent with the first, and again if the server has dropped it."""
        return Upload(self._transport(), body_of(source))

    def _transport(self) -> Transport:
        server = None if self._is_local else self._server or os.environ.get("DOCMOAT_SERVER")
        return Transport(Remote(server, self._token) if server else self._sidecar, *self._timeouts)

    def _post(self, route: str, source: Source | Upload, options: Mapping[str, object]) -> Reply:
        body = source._body if isinstance(source, Upload) else body_of(source)
        if route != "render":
            options = {**options, "name": options.get("name") or body.name}
        if isinstance(source, Upload):
            return source._post(route, options)
        return self._transport().request("POST", route, options, body)


DEFAULT = Client()
