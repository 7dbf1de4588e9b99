// Written by packaging/generate-types from the OpenAPI description.

export interface Attachment {
  /** The place that shows it */
  anchor?: string;
  author?: string;
  bytes?: number;
  concealed?: boolean;
  error?: ErrorDetail;
  format?: string;
  hidden?: boolean;
  /** Its holder's own sections stand for it */
  inline?: boolean;
  /** Only text: never use it as a path */
  name: string;
  /** Such as 2, or 2.1 for the first within that */
  number: string;
  sha256?: string;
  title?: string;
}

export interface Block {
  anchor: string;
  /** X, y, width and height, from the top left */
  bbox?: number[];
  cells?: Cell[];
  concealed?: boolean;
  concealed_text?: string[];
  continued?: boolean;
  deleted?: string[];
  /** A figure's number, which /v1/render takes */
  figure?: number;
  /** The row heads its table */
  header?: boolean;
  hidden?: boolean;
  inserted?: string[];
  /** heading, paragraph, list_item, row, line, note, comment, header, footer, caption, field, code, formula or figure */
  kind: string;
  label?: string;
  /** A formula's equation */
  latex?: string;
  level?: number;
  link_texts?: string[];
  links?: string[];
  origin?: string;
  /** The printed words that ask for a field's value */
  prompt?: string;
  refers_to?: string;
  /** Goes on from the page before, or from before a figure or a note */
  resumes?: boolean;
  spans?: Span[];
  struck?: string[];
  table?: number;
  text: string;
}

export interface BoundingBox {
  bbox: number[];
  section: number;
}

export interface Cell {
  column: number;
  column_span?: number;
  formula?: string;
  hidden?: boolean;
  row_span?: number;
  text: string;
  value?: number | boolean | string;
}

export interface Chunk {
  attachment: string | null;
  boxes: BoundingBox[];
  /** The anchor of its first block */
  from: string;
  /** Those that it stands under, from the outermost in */
  headings: string[];
  hidden?: boolean;
  /** The same for the same file, options and text */
  id: string;
  sections: number[];
  /** In Markdown */
  text: string;
  to: string;
}

export interface Chunked {
  attachments: Attachment[];
  chunks: Chunk[];
  coverage: Coverage;
  document: Document;
  limitations: Limitation[];
  parser_version: string;
}

export interface Coverage {
  delivered: Delivered;
  extracted: Extracted;
}

export interface Delivered {
  complete: boolean;
  from: string | null;
  to: string | null;
}

export interface Document {
  author?: string;
  bytes: number;
  camera?: string;
  /** ISO 8601 */
  created?: string;
  format: string;
  location?: Location;
  media_type: string;
  modified?: string;
  section_count: number;
  sha256: string;
  title?: string;
}

export interface ErrorDetail {
  code: string;
  hint: string;
  message: string;
}

/** Whether everything in the file was extracted */
export type Extracted = "complete" | "partial" | "unknown";

export interface Extraction {
  extracted: Extracted;
}

export interface Failure {
  error: ErrorDetail;
}

export interface Findings {
  /** False if matches were left */
  complete: boolean;
  coverage: Extraction;
  document: Document;
  limitations: Limitation[];
  matches: Match[];
  next_cursor: string | null;
  parser_version: string;
}

export interface Handle {
  /** Random, and as secret as the document */
  document: string;
}

export interface Heading {
  level: number;
  section?: number | null;
  title: string;
}

export interface Image {
  /** The number of the attachment that it belongs to */
  attachment?: string;
  data: string;
  height: number;
  /** Such as `page 3` */
  label: string;
  media_type: string;
  section: number;
  width: number;
}

export interface Info {
  attachments?: Attachment[];
  coverage: Extraction;
  document: Document;
  limitations: Limitation[];
  outline: Heading[];
  parser_version: string;
  sections: Section[];
}

export interface Limitation {
  /** The number of the attachment that it belongs to */
  attachment?: string;
  /** How much concealed text was withheld */
  characters?: number;
  code: string;
  /** How many pictures were not read */
  count?: number;
  message: string;
  /** Empty for the document as a whole */
  sections: number[];
}

/** Only with include_location */
export interface Location {
  latitude: number;
  longitude: number;
}

export interface Match {
  anchor: string;
  /** The number of the attachment that it belongs to */
  attachment?: string;
  concealed?: boolean;
  /** For /v1/read */
  cursor: string;
  /** The last heading before it */
  heading?: string;
  hidden?: boolean;
  /** That of its block */
  kind: string;
  snippet: string;
}

export interface Reading {
  attachments?: Attachment[];
  coverage: Coverage;
  document: Document;
  images?: Image[];
  limitations: Limitation[];
  /** The same reading in Markdown, where `markdown` asks for it */
  markdown: string;
  next_cursor: string | null;
  parser_version: string;
  sections: Section[];
}

export interface Section {
  /** The number of the attachment that it belongs to */
  attachment?: string;
  blocks?: Block[];
  hidden?: boolean;
  /** page, sheet, slide, image or body */
  kind: string;
  /** A page's number as it is printed */
  label?: string;
  name?: string;
  number: number;
  /** Width and height */
  size?: number[];
  /** text, blank, scanned, drawing, ocr, undecodable or failed */
  status: string;
}

export interface Span {
  end: number;
  latex?: string;
  /** In code points of text */
  start: number;
  /** bold, italic, code, superscript, subscript or math */
  style: string;
}

export interface JobOptions {
  /** The set of limits that the flags below change */
  limits?: "default" | "strict" | null;
  /** Largest document [default: 100MiB, strict: 8MiB] */
  max_input?: string | null;
  /** Most that a worker may send [default: 256MiB, strict: 4MiB] */
  max_output?: string | null;
  /** A worker's memory [default: 512MiB, strict: 256MiB] */
  max_memory?: string | null;
  /** Wall-clock time for one document [default: 45] */
  timeout?: number | null;
  /** Further time for a document's OCR [default: 1800, strict: 120] */
  ocr_timeout?: number | null;
  /** Most pages, sheets or slides [default: 10000, strict: 500] */
  max_sections?: number | null;
  /** Most entries in an archive, and attachments in all [default: 20000, strict: 2000] */
  max_entries?: number | null;
  /** Most that a document may decompress to [default: 1GiB, strict: 32MiB] */
  max_expansion?: string | null;
  /** Deepest nesting of XML [default: 256, strict: 128] */
  max_depth?: number | null;
  /** Most pixels in a picture [default: 128000000, strict: 52000000] */
  max_pixels?: number | null;
  /** Most levels of attachments within attachments, of which 32 are the most that count [default: 8] */
  max_nesting?: number | null;
  /** The document's password, as UTF-8 */
  password?: string | null;
}

export interface TextOptions extends JobOptions {
  /** Give the content alone, with no header, markers or notes */
  bare?: boolean | null;
  /** Wrap the content in a block marked untrusted, which the document cannot close */
  fence?: boolean | null;
  /** In Markdown and text, show each cell's formula beside its value */
  formulas?: boolean | null;
  /** Only these pages, sheets or slides, by number or a sheet's name: 1,3,7-9,10- or Summary */
  sections?: string | number[] | null;
  /** Only the pages that are printed with these numbers: 47, iv or 47-49 */
  printed?: string | null;
  /** Only this heading and all beneath it. Its number or some of its words will do */
  heading?: string | null;
  /** Only these cells, as in Budget!A1:F200 */
  range?: string | null;
  /** What to do with text that a person looking at the page cannot see */
  concealed?: "withhold" | "include" | null;
  /** Give only the main content: no running heads or page numbers, and none of a web page's menus, notices and sidebars */
  main?: boolean | null;
  /** Whether tracked changes read as accepted, or are shown */
  revisions?: "accept" | "show" | null;
  /** The encoding of text with no byte order mark, in place of UTF-8 or its own label, such as windows-1252 */
  encoding?: string | null;
  /** The separator of a CSV file: one ASCII character, or `tab` */
  delimiter?: string | null;
  /** The file's name, to show and as a hint where the bytes cannot tell CSV or Markdown from plain text */
  name?: string | null;
  /** What to do with the files within it */
  attachments?: "read" | "list" | null;
  /** Read this attachment alone, as a document of its own: 2, or 2.1 for one within that */
  attachment?: string | null;
  /** Which pages and photos to read by OCR [default: auto where there are models, or what the server was started with] */
  ocr?: "off" | "auto" | "force" | null;
  /** Give the place where a photo was taken */
  include_location?: boolean | null;
}

export interface ReadOptions extends TextOptions {
  /** Stop after this many code points of text, and give a cursor */
  max_chars?: number | null;
  /** Stop after this many blocks, and give a cursor */
  max_blocks?: number | null;
  /** Go on from a cursor that an earlier read or search gave */
  cursor?: string | null;
  /** Which sections come with an image, up to 20 in a piece. It takes the JSON format */
  images?: "off" | "false" | "auto" | "true" | "all" | null;
  /** Give the first section alone, with an enlarged image of this part of it */
  region?: string | number[] | null;
}

export interface ChunkOptions extends TextOptions {
  /** The most code points in a chunk, from 32 [default: 2000, unless the budget is in tokens] */
  max_chars?: number | null;
  /** The most tokens in a chunk, from 32. It takes a tokenizer */
  max_tokens?: number | null;
  /** Start a chunk with up to this many code points, or tokens, of the prose before it under the same heading */
  overlap?: number | null;
}

export type InfoOptions = TextOptions;

export interface SearchOptions extends TextOptions {
  /** Stop after this many matches, up to 1000 [default: 20] */
  max_matches?: number | null;
  /** Match a paragraph or row that has all of the words, in any order */
  all_words?: boolean | null;
  /** Go on from the next_cursor of an earlier search */
  cursor?: string | null;
}

export interface RenderOptions extends JobOptions {
  /** The page, counted from 1 [default: 1] */
  page?: number | null;
  /** In place of a page, the figure that has this number in the reading */
  figure?: number | null;
  /** Only this part, from the top left: in points as bbox is, or in a photo's pixels */
  region?: string | number[] | null;
  /** Pixels to the point, or to a photo's pixel, up to 8 [default: 1; for a figure on a page, 2] */
  zoom?: number | null;
  /** Scale down to this many pixels on the longest side, up to 8192 [default: 2048; with a zoom, 8192] */
  max_side?: number | null;
  /** The form of the image [default: jpeg for a file named .jpg or .jpeg, or else png] */
  format?: "png" | "jpeg" | "jpg" | null;
  /** Draw from this attachment: 2, or 2.1 for one within that */
  attachment?: string | null;
}
