"""A document loader for LangChain. It needs the extra `langchain`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from langchain_core.document_loaders import BaseLoader
from langchain_core.documents import Document

from ._client import DEFAULT, Client
from ._error import Error
from ._loading import Paths, load

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from .options import ChunkOptions


class DocmoatLoader(BaseLoader):
    """Loads files and folders as chunks. After a load, `failures` has the error of each file that was not read."""

    def __init__(self, paths: Paths, *, client: Client = DEFAULT, **options: Unpack[ChunkOptions]) -> None:
        # What Path.glob gives can be walked only once, and a second load would find nothing.
        self._paths = list(paths) if isinstance(paths, Iterator) else paths
        self._client = client
        self._options = options
        self.failures: dict[str, Error] = {}

    def lazy_load(self) -> Iterator[Document]:
        for passage in load(self._paths, self._client, self._options, self.failures):
            yield Document(passage.text, id=passage.id, metadata=passage.metadata)
