// The operations, over a sidecar or a remote server.

import { isDeepStrictEqual } from "node:util";
import { DocmoatError } from "./error.js";
import { remote } from "./server.js";
import { Sidecar } from "./sidecar.js";
import { bodyOf, type Source } from "./source.js";
import { decode, foreign, type Reply, type Request, Transport } from "./transport.js";
import type * as api from "./types.js";
import { Upload } from "./upload.js";

const MOST_MATCHES_IN_REPLY = 1000;

export interface Settings {
  /** HOST:PORT, an http or https URL, or unix:PATH [default: DOCMOAT_SERVER, or else a private sidecar] */
  server?: string;
  /** That server's token [default: the first line of DOCMOAT_TOKEN_FILE] */
  token?: string;
  /** Flags of `docmoat serve`, for the sidecar */
  flags?: readonly string[];
  /** The sidecar's executable, in place of the one that came with the package */
  executable?: string;
  /** Seconds to wait for a busy server [default: 300] */
  busy_timeout?: number;
  /** Seconds to wait for a silent one [default: 2000] */
  reply_timeout?: number;
}

/** An operation's options. Aborting its `signal` kills the worker. */
export type Call<Options> = Options & { signal?: AbortSignal };

/** A document's chunks, with what says whether they are all of it. */
export type Chunks = api.Chunk[] & Omit<api.Chunked, "chunks">;

export interface Picture {
  data: Uint8Array;
  media_type: string;
  /** The codes of what could not be drawn */
  limitations: string[];
}

export class Client {
  readonly #sidecar: Sidecar;
  readonly #transport: Transport;

  constructor(settings: Settings = {}) {
    // An address alone has none of the settings, so documents would be read here and not there.
    if (typeof settings === "string" || settings instanceof URL) {
      throw new TypeError("A Client takes settings, as in new Client({ server }).");
    }
    const { server, token, flags = [], executable, busy_timeout = 300, reply_timeout = 2000 } = settings;
    if (!(busy_timeout >= 0 && reply_timeout > 0)) {
      const hint = "Give seconds: from 0 for `busy_timeout`, and above 0 for `reply_timeout`.";
      throw new DocmoatError("bad_request", "A timeout is not valid.", hint);
    }
    const isLocal = flags.length > 0 || executable !== undefined;
    if (server && isLocal) {
      const hint = "Give `flags` and `executable` only with no `server`.";
      throw new DocmoatError("bad_request", "The sidecar's settings would not be used.", hint);
    }
    this.#sidecar = new Sidecar(executable, flags);
    const chosen = () => {
      const address = isLocal ? undefined : server || process.env.DOCMOAT_SERVER;
      return address ? remote(address, token) : this.#sidecar;
    };
    this.#transport = new Transport(chosen, 1000 * busy_timeout, 1000 * reply_timeout);
  }

  /** Ends the sidecar once its calls are done. A later call starts another. */
  close(): void {
    this.#sidecar.close();
  }

  /** The whole document, unless `max_chars` or `max_blocks` asks for a piece and its `next_cursor`. */
  async read(source: Source | Upload, options: Call<api.ReadOptions> = {}): Promise<api.Reading> {
    return decode<api.Reading>(
      await this.#post("read", source, { ...options, whole: true, markdown: true }),
      "markdown",
    );
  }

  /** The document from start to end, in pieces of `max_chars` (16,000) that each suit one turn of a model. */
  async *pieces(source: Source | Upload, options: Call<api.ReadOptions> = {}): AsyncGenerator<api.Reading, void> {
    const upload = source instanceof Upload ? source : await this.upload(source);
    try {
      let { cursor } = options;
      do {
        const reply = await this.#post("read", upload, { ...options, cursor, markdown: true });
        const piece = decode<api.Reading>(reply, "markdown");
        yield piece;
        cursor = piece.next_cursor;
      } while (cursor);
    } finally {
      if (upload !== source) await upload.close();
    }
  }

  /** The document in chunks that are ready to embed and to cite. */
  async chunk(source: Source | Upload, options: Call<api.ChunkOptions> = {}): Promise<Chunks> {
    const { chunks, ...facts } = decode<api.Chunked>(await this.#post("chunk", source, { ...options }), "chunks");
    return Object.assign(chunks, facts);
  }

  /** The document's format, metadata, outline and sections. */
  async info(source: Source | Upload, options: Call<api.InfoOptions> = {}): Promise<api.Info> {
    return decode<api.Info>(await this.#post("info", source, { ...options }), "outline");
  }

  /** Where a word or phrase occurs: everywhere, unless `max_matches` stops it. */
  async search(source: Source | Upload, query: string, options: Call<api.SearchOptions> = {}): Promise<api.Findings> {
    const most = options.max_matches ?? Number.POSITIVE_INFINITY;
    let { cursor } = options;
    let all: api.Findings | undefined;
    do {
      const max_matches = Math.min(most - (all?.matches.length ?? 0), MOST_MATCHES_IN_REPLY);
      const reply = await this.#post("search", source, { ...options, q: query, cursor, max_matches });
      const found = decode<api.Findings>(reply, "matches");
      all = all ? joined(all, found) : found;
      cursor = found.next_cursor;
    } while (cursor && all.matches.length < most);
    return all;
  }

  /** A page, a photo or a figure as an image that holds nothing but pixels. */
  async render(source: Source | Upload, options: Call<api.RenderOptions> = {}): Promise<Picture> {
    const reply = await this.#post("render", source, { ...options });
    const media_type = reply.headers["content-type"];
    if (!media_type?.startsWith("image/")) throw foreign(reply);
    const limitations = reply.headers["x-docmoat-limitations"]?.toString().split(",") ?? [];
    return { data: reply.body, media_type, limitations };
  }

  /** For many calls on one document. It is sent with the first, and again if the server has dropped it. */
  async upload(source: Source): Promise<Upload> {
    return new Upload(this.#transport, await bodyOf(source));
  }

  async #post(route: string, source: Source | Upload, given: Request["options"]): Promise<Reply> {
    const body = source instanceof Upload ? source.body : await bodyOf(source);
    const options = route === "render" ? given : { ...given, name: given.name ?? body.name };
    if (source instanceof Upload) return source.post(route, options);
    return this.#transport.request({ method: "POST", route, options, body });
  }
}

function joined(earlier: api.Findings, later: api.Findings): api.Findings {
  const isNew = (it: api.Limitation) => !earlier.limitations.some((known) => isDeepStrictEqual(known, it));
  return {
    ...later,
    matches: [...earlier.matches, ...later.matches],
    limitations: [...earlier.limitations, ...later.limitations.filter(isNew)],
    coverage: earlier.coverage.extracted === "partial" ? earlier.coverage : later.coverage,
  };
}
