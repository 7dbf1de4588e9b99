"""The parts of a result. Written by packaging/generate-types from the OpenAPI description."""

from __future__ import annotations

from typing import Literal

from msgspec import Struct, field

Extracted = Literal["complete", "partial", "unknown"]
"""Whether everything in the file was extracted"""


class Attachment(Struct, kw_only=True, omit_defaults=True, repr_omit_defaults=True):
    anchor: str | None = None
    """The place that shows it"""
    author: str | None = None
    bytes: int | None = None
    concealed: bool = False
    error: ErrorDetail | None = None
    format: str | None = None
    hidden: bool = False
    inline: bool = False
    """Its holder's own sections stand for it"""
    name: str
    """Only text: never use it as a path"""
    number: str
    """Such as 2, or 2.1 for the first within that"""
    sha256: str | None = None
    title: str | None = None


class Block(Struct, kw_only=True, omit_defaults=True, repr_omit_defaults=True):
    anchor: str
    bbox: list[float] = []
    """X, y, width and height, from the top left"""
    cells: list[Cell] = []
    concealed: bool = False
    concealed_text: list[str] = []
    continued: bool = False
    deleted: list[str] = []
    figure: int | None = None
    """A figure's number, which /v1/render takes"""
    header: bool = False
    """The row heads its table"""
    hidden: bool = False
    inserted: list[str] = []
    kind: str
    """heading, paragraph, list_item, row, line, note, comment, header, footer, caption, field, code, formula or figure"""
    label: str | None = None
    latex: str | None = None
    """A formula's equation"""
    level: int | None = None
    link_texts: list[str] = []
    links: list[str] = []
    origin: str | None = None
    prompt: str | None = None
    """The printed words that ask for a field's value"""
    refers_to: str | None = None
    resumes: bool = False
    """Goes on from the page before, or from before a figure or a note"""
    spans: list[Span] = []
    struck: list[str] = []
    table: int | None = None
    text: str


class BoundingBox(Struct, kw_only=True, omit_defaults=True, repr_omit_defaults=True):
    bbox: list[float]
    section: int


class Cell(Struct, kw_only=True, omit_defaults=True, repr_omit_defaults=True):
    column: int
    column_span: int | None = None
    formula: str | None = None
    hidden: bool = False
    row_span: int | None = None
    text: str
    value: int | float | bool | str | None = None


class Chunk(Struct, kw_only=True, omit_defaults=True, repr_omit_defaults=True):
    attachment: str | None
    boxes: list[BoundingBox]
    from_: str = field(name="from")
    """The anchor of its first block"""
    headings: list[str]
    """Those that it stands under, from the outermost in"""
    hidden: bool = False
    id: str
    """The same for the same file, options and text"""
    sections: list[int]
    text: str
    """In Markdown"""
    to: str


class Chunked(Struct, kw_only=True, omit_defaults=True, repr_omit_defaults=True):
    attachments: list[Attachment]
    chunks: list[Chunk]
    coverage: Coverage
    document: Document
    limitations: list[Limitation]
    parser_version: str


class Coverage(Struct, kw_only=True, omit_defaults=True, repr_omit_defaults=True):
    delivered: Delivered
    extracted: Extracted


class Delivered(Struct, kw_only=True, omit_defaults=True, repr_omit_defaults=True):
    complete: bool
    from_: str | None = field(name="from")
    to: str | None


class Document(Struct, kw_only=True, omit_defaults=True, repr_omit_defaults=True):
    author: str | None = None
    bytes: int
    camera: str | None = None
    created: str | None = None
    """ISO 8601"""
    format: str
    location: Location | None = None
    media_type: str
    modified: str | None = None
    section_count: int
    sha256: str
    title: str | None = None


class ErrorDetail(Struct, kw_only=True, omit_defaults=True, repr_omit_defaults=True):
    code: str
    hint: str
    message: str


class Extraction(Struct, kw_only=True, omit_defaults=True, repr_omit_defaults=True):
    extracted: Extracted


class Failure(Struct, kw_only=True, omit_defaults=True, repr_omit_defaults=True):
    error: ErrorDetail


class Findings(Struct, kw_only=True, omit_defaults=True, repr_omit_defaults=True):
    complete: bool
    """False if matches were left"""
    coverage: Extraction
    document: Document
    limitations: list[Limitation]
    matches: list[Match]
    next_cursor: str | None
    parser_version: str


class Handle(Struct, kw_only=True, omit_defaults=True, repr_omit_defaults=True):
    document: str
    """Random, and as secret as the document"""


class Heading(Struct, kw_only=True, omit_defaults=True, repr_omit_defaults=True):
    level: int
    section: int | None = None
    title: str


class Image(Struct, kw_only=True, omit_defaults=True, repr_omit_defaults=True):
    attachment: str | None = None
    """The number of the attachment that it belongs to"""
    data: str
    height: int
    label: str
    """Such as `page 3`"""
    media_type: str
    section: int
    width: int


class Info(Struct, kw_only=True, omit_defaults=True, repr_omit_defaults=True):
    attachments: list[Attachment] = []
    coverage: Extraction
    document: Document
    limitations: list[Limitation]
    outline: list[Heading]
    parser_version: str
    sections: list[Section]


class Limitation(Struct, kw_only=True, omit_defaults=True, repr_omit_defaults=True):
    attachment: str | None = None
    """The number of the attachment that it belongs to"""
    characters: int | None = None
    """How much concealed text was withheld"""
    code: str
    count: int | None = None
    """How many pictures were not read"""
    message: str
    sections: list[int]
    """Empty for the document as a whole"""


class Location(Struct, kw_only=True, omit_defaults=True, repr_omit_defaults=True):
    """Only with include_location"""

    latitude: float
    longitude: float


class Match(Struct, kw_only=True, omit_defaults=True, repr_omit_defaults=True):
    anchor: str
    attachment: str | None = None
    """The number of the attachment that it belongs to"""
    concealed: bool = False
    cursor: str
    """For /v1/read"""
    heading: str | None = None
    """The last heading before it"""
    hidden: bool = False
    kind: str
    """That of its block"""
    snippet: str


class Reading(Struct, kw_only=True, omit_defaults=True, repr_omit_defaults=True):
    attachments: list[Attachment] = []
    coverage: Coverage
    document: Document
    images: list[Image] = []
    limitations: list[Limitation]
    markdown: str
    """The same reading in Markdown, where `markdown` asks for it"""
    next_cursor: str | None
    parser_version: str
    sections: list[Section]


class Section(Struct, kw_only=True, omit_defaults=True, repr_omit_defaults=True):
    attachment: str | None = None
    """The number of the attachment that it belongs to"""
    blocks: list[Block] = []
    hidden: bool = False
    kind: str
    """page, sheet, slide, image or body"""
    label: str | None = None
    """A page's number as it is printed"""
    name: str | None = None
    number: int
    size: list[float] = []
    """Width and height"""
    status: str
    """text, blank, scanned, drawing, ocr, undecodable or failed"""


class Span(Struct, kw_only=True, omit_defaults=True, repr_omit_defaults=True):
    end: int
    latex: str | None = None
    start: int
    """In code points of text"""
    style: str
    """bold, italic, code, superscript, subscript or math"""
