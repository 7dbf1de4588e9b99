"""A reader for LlamaIndex. It needs the extra `llama-index`."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from llama_index.core.readers.base import BaseReader
from llama_index.core.schema import Document

from ._client import DEFAULT, Client
from ._error import Error
from ._loading import Paths, load

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from .options import ChunkOptions

# LlamaIndex puts metadata before the text that it embeds and prompts with, and counts it against a node's size.
_EMBEDDED = ("headings",)
_PROMPTED = ("headings", "from", "to", "extracted", "limitations")


class DocmoatReader(BaseReader):
    """Loads files and folders as chunks. After a load, `failures` has the error of each file that was not read."""

    def __init__(self, *, client: Client = DEFAULT, **options: Unpack[ChunkOptions]) -> None:
        self._client = client
        self._options = options
        self.failures: dict[str, Error] = {}

    def lazy_load_data(self, paths: Paths, extra_info: Mapping[str, object] | None = None) -> Iterator[Document]:
        for passage in load(paths, self._client, self._options, self.failures):
            yield Document(
                id_=passage.id,
                text=passage.text,
                metadata={**(extra_info or {}), **passage.metadata},
                excluded_embed_metadata_keys=[name for name in passage.metadata if name not in _EMBEDDED],
                excluded_llm_metadata_keys=[name for name in passage.metadata if name not in _PROMPTED],
            )
