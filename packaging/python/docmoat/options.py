"""The keyword arguments of each operation. Written by packaging/generate-types from the OpenAPI description."""

from collections.abc import Sequence
from typing import Literal, TypedDict


class JobOptions(TypedDict, total=False):
    limits: Literal["default", "strict"] | None
    """The set of limits that the flags below change"""
    max_input: str | None
    """Largest document [default: 100MiB, strict: 8MiB]"""
    max_output: str | None
    """Most that a worker may send [default: 256MiB, strict: 4MiB]"""
    max_memory: str | None
    """A worker's memory [default: 512MiB, strict: 256MiB]"""
    timeout: float | None
    """Wall-clock time for one document [default: 45]"""
    ocr_timeout: float | None
    """Further time for a document's OCR [default: 1800, strict: 120]"""
    max_sections: int | None
    """Most pages, sheets or slides [default: 10000, strict: 500]"""
    max_entries: int | None
    """Most entries in an archive, and attachments in all [default: 20000, strict: 2000]"""
    max_expansion: str | None
    """Most that a document may decompress to [default: 1GiB, strict: 32MiB]"""
    max_depth: int | None
    """Deepest nesting of XML [default: 256, strict: 128]"""
    max_pixels: int | None
    """Most pixels in a picture [default: 128000000, strict: 52000000]"""
    max_nesting: int | None
    """Most levels of attachments within attachments, of which 32 are the most that count [default: 8]"""
    password: str | None
    """The document's password, as UTF-8"""


class TextOptions(JobOptions, total=False):
    bare: bool | None
    """Give the content alone, with no header, markers or notes"""
    fence: bool | None
    """Wrap the content in a block marked untrusted, which the document cannot close"""
    formulas: bool | None
    """In Markdown and text, show each cell's formula beside its value"""
    sections: str | Sequence[int] | None
    """Only these pages, sheets or slides, by number or a sheet's name: 1,3,7-9,10- or Summary"""
    printed: str | None
    """Only the pages that are printed with these numbers: 47, iv or 47-49"""
    heading: str | None
    """Only this heading and all beneath it. Its number or some of its words will do"""
    range: str | None
    """Only these cells, as in Budget!A1:F200"""
    concealed: Literal["withhold", "include"] | None
    """What to do with text that a person looking at the page cannot see"""
    main: bool | None
    """Give only the main content: no running heads or page numbers, and none of a web page's menus, notices and sidebars"""
    revisions: Literal["accept", "show"] | None
    """Whether tracked changes read as accepted, or are shown"""
    encoding: str | None
    """The encoding of text with no byte order mark, in place of UTF-8 or its own label, such as windows-1252"""
    delimiter: str | None
    """The separator of a CSV file: one ASCII character, or `tab`"""
    name: str | None
    """The file's name, to show and as a hint where the bytes cannot tell CSV or Markdown from plain text"""
    attachments: Literal["read", "list"] | None
    """What to do with the files within it"""
    attachment: str | None
    """Read this attachment alone, as a document of its own: 2, or 2.1 for one within that"""
    ocr: Literal["off", "auto", "force"] | None
    """Which pages and photos to read by OCR [default: auto where there are models, or what the server was started with]"""
    include_location: bool | None
    """Give the place where a photo was taken"""


class ReadOptions(TextOptions, total=False):
    max_chars: int | None
    """Stop after this many code points of text, and give a cursor"""
    max_blocks: int | None
    """Stop after this many blocks, and give a cursor"""
    cursor: str | None
    """Go on from a cursor that an earlier read or search gave"""
    images: Literal["off", "false", "auto", "true", "all"] | None
    """Which sections come with an image, up to 20 in a piece. It takes the JSON format"""
    region: str | Sequence[float] | None
    """Give the first section alone, with an enlarged image of this part of it"""


class ChunkOptions(TextOptions, total=False):
    max_chars: int | None
    """The most code points in a chunk, from 32 [default: 2000, unless the budget is in tokens]"""
    max_tokens: int | None
    """The most tokens in a chunk, from 32. It takes a tokenizer"""
    overlap: int | None
    """Start a chunk with up to this many code points, or tokens, of the prose before it under the same heading"""


class InfoOptions(TextOptions, total=False):
    pass


class SearchOptions(TextOptions, total=False):
    max_matches: int | None
    """Stop after this many matches, up to 1000 [default: 20]"""
    all_words: bool | None
    """Match a paragraph or row that has all of the words, in any order"""
    cursor: str | None
    """Go on from the next_cursor of an earlier search"""


class RenderOptions(JobOptions, total=False):
    page: int | None
    """The page, counted from 1 [default: 1]"""
    figure: int | None
    """In place of a page, the figure that has this number in the reading"""
    region: str | Sequence[float] | None
    """Only this part, from the top left: in points as bbox is, or in a photo's pixels"""
    zoom: float | None
    """Pixels to the point, or to a photo's pixel, up to 8 [default: 1; for a figure on a page, 2]"""
    max_side: int | None
    """Scale down to this many pixels on the longest side, up to 8192 [default: 2048; with a zoom, 8192]"""
    format: Literal["png", "jpeg", "jpg"] | None
    """The form of the image [default: jpeg for a file named .jpg or .jpeg, or else png]"""
    attachment: str | None
    """Draw from this attachment: 2, or 2.1 for one within that"""
