"""Reads untrusted documents into located text. Each is parsed by a fresh sandboxed process, and never by this one.

    import docmoat
    print(docmoat.read("report.pdf").markdown)

`docmoat.aio` has the same functions for asyncio, and `docmoat.types` has the parts of their results.
"""

from ._client import DEFAULT as _DEFAULT
from ._client import Chunks, Client, Picture, Upload
from ._error import Error
from ._source import Source
from .types import Chunk, Findings, Info, Reading

__all__ = [
    "Chunk",
    "Chunks",
    "Client",
    "Error",
    "Findings",
    "Info",
    "Picture",
    "Reading",
    "Source",
    "Upload",
    "chunk",
    "info",
    "pieces",
    "read",
    "render",
    "search",
    "upload",
]

read = _DEFAULT.read
pieces = _DEFAULT.pieces
chunk = _DEFAULT.chunk
info = _DEFAULT.info
search = _DEFAULT.search
render = _DEFAULT.render
upload = _DEFAULT.upload
