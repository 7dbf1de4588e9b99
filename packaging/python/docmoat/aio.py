"""The same functions for asyncio. Cancelling a call kills its worker.

from docmoat import aio
reading = await aio.read("report.pdf")
"""

from __future__ import annotations

import asyncio
import os
from collections.abc import AsyncGenerator, AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from contextvars import Context
from functools import cache
from typing import TYPE_CHECKING, TypeVar

from . import _client
from ._client import Chunks, Picture, Upload
from ._source import Source
from ._transport import Cancellation, cancellation
from .types import Findings, Info, Reading

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from .options import ChunkOptions, InfoOptions, ReadOptions, RenderOptions, SearchOptions

__all__ = ["Client", "chunk", "info", "pieces", "read", "render", "search", "upload"]

T = TypeVar("T")

_MOST_CALLS_AT_ONCE = 64


@cache
def _threads(pid: int) -> ThreadPoolExecutor:
    """Not the loop's own, where long readings would hold up name lookups. A fork has none of its parent's."""
    return ThreadPoolExecutor(_MOST_CALLS_AT_ONCE, "docmoat")


async def _run(call: Callable[[], T]) -> T:
    context, cancel = Context(), Cancellation()
    context.run(cancellation.set, cancel)
    try:
        return await asyncio.get_running_loop().run_in_executor(_threads(os.getpid()), context.run, call)
    except asyncio.CancelledError:
        cancel.ask()
        raise


class Client:
    """Makes the calls of a `docmoat.Client` awaitable."""

    def __init__(self, client: _client.Client = _client.DEFAULT) -> None:
        if not isinstance(client, _client.Client):
            raise TypeError("aio.Client takes a client, as in aio.Client(docmoat.Client(server)).")
        self._client = client

    async def read(self, source: Source | Upload, **options: Unpack[ReadOptions]) -> Reading:
        return await _run(lambda: self._client.read(source, **options))

    async def pieces(self, source: Source | Upload, **options: Unpack[ReadOptions]) -> AsyncGenerator[Reading, None]:
        if not isinstance(source, Upload):
            async with self.upload(source) as upload:
                async for reading in self.pieces(upload, **options):
                    yield reading
            return
        pieces = self._client.pieces(source, **options)
        while piece := await _run(lambda: next(pieces, None)):
            yield piece

    async def chunk(self, source: Source | Upload, **options: Unpack[ChunkOptions]) -> Chunks:
        return await _run(lambda: self._client.chunk(source, **options))

    async def info(self, source: Source | Upload, **options: Unpack[InfoOptions]) -> Info:
        return await _run(lambda: self._client.info(source, **options))

    async def search(self, source: Source | Upload, query: str, **options: Unpack[SearchOptions]) -> Findings:
        return await _run(lambda: self._client.search(source, query, **options))

    async def render(self, source: Source | Upload, **options: Unpack[RenderOptions]) -> Picture:
        return await _run(lambda: self._client.render(source, **options))

    @asynccontextmanager
    async def upload(self, source: Source) -> AsyncIterator[Upload]:
        upload = await _run(lambda: self._client.upload(source))
        try:
            yield upload
        finally:
            await _run(upload.close)


_DEFAULT = Client()
read = _DEFAULT.read
pieces = _DEFAULT.pieces
chunk = _DEFAULT.chunk
info = _DEFAULT.info
search = _DEFAULT.search
render = _DEFAULT.render
upload = _DEFAULT.upload
