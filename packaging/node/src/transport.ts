// One request to a server, with the waiting and the second try that it may need.

import { once } from "node:events";
import http from "node:http";
import https from "node:https";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { DocmoatError, hasCode, reason } from "./error.js";
import type { Lease, Server } from "./server.js";
import type { Body } from "./source.js";
import type { Failure } from "./types.js";

const [FIRST_PAUSE, LONGEST_PAUSE, CONNECT_TIME] = [2, 250, 5000];
/** A timer counts its milliseconds in 31 bits. */
const LONGEST_SILENCE = 2e9;
/** More calls wait their turn, so that a whole folder at once does not use up descriptors. */
const MOST_CALLS_AT_ONCE = 64;
const GONE = ["ECONNREFUSED", "ECONNRESET", "EPIPE"];

export interface Request {
  method: "POST" | "DELETE";
  route: string;
  options: { signal?: AbortSignal; password?: string | null; [name: string]: unknown };
  body: Body;
}

export interface Reply {
  status: number | undefined;
  headers: http.IncomingHttpHeaders;
  body: Buffer;
}

export class Transport {
  #free = MOST_CALLS_AT_ONCE;
  readonly #waiting = new Set<() => void>();

  constructor(
    readonly server: () => Server,
    private readonly busyTime: number,
    private readonly replyTime: number,
  ) {}

  async request(request: Request): Promise<Reply> {
    const { signal } = request.options;
    await this.#turn(signal);
    try {
      const deadline = performance.now() + this.busyTime;
      for (let pause = FIRST_PAUSE; ; pause = Math.min(2 * pause, LONGEST_PAUSE)) {
        const reply = await this.#exchange(request);
        if (reply.status === 200 || reply.status === 204) return reply;
        if (reply.status !== 429 || performance.now() >= deadline) {
          const { code, message, hint } = decode<Failure>(reply, "error").error;
          throw new DocmoatError(code, message, hint);
        }
        await sleep((pause * (1 + Math.random())) / 2);
      }
    } finally {
      const [next] = this.#waiting;
      if (next) next();
      else this.#free += 1;
    }
  }

  async #turn(signal?: AbortSignal): Promise<void> {
    signal?.throwIfAborted();
    if (this.#free > 0) {
      this.#free -= 1;
      return;
    }
    await new Promise<void>((resolve, reject) => {
      const leave = () => {
        this.#waiting.delete(leave);
        signal?.removeEventListener("abort", leave);
        if (signal?.aborted) reject(signal.reason);
        else resolve();
      };
      this.#waiting.add(leave);
      signal?.addEventListener("abort", leave);
    });
  }

  /** A server that goes away is tried once more, since no request changes anything. */
  async #exchange(request: Request, isLastTry = false): Promise<Reply> {
    const lease = await this.server().lease();
    let hasGone = false;
    try {
      return await send(lease, request, Math.min(this.replyTime, LONGEST_SILENCE));
    } catch (error) {
      request.options.signal?.throwIfAborted();
      if (error instanceof DocmoatError) throw error;
      hasGone = hasCode(error, ...GONE);
      if (isLastTry || !hasGone) {
        const hint = "Check that it is running, and its address. Nothing was read in this process.";
        throw new DocmoatError("unreachable", `No answer came from ${lease.label}: ${reason(error)}.`, hint);
      }
    } finally {
      lease.release(hasGone);
    }
    return this.#exchange(request, true);
  }
}

async function send(lease: Lease, { method, route, options, body }: Request, replyTime: number): Promise<Reply> {
  const { signal, password, ...query } = options;
  const url = new URL(`v1/${route}`, lease.base);
  for (const [name, value] of Object.entries(query)) {
    // The server takes an empty value for none, and would give the whole document.
    if (Array.isArray(value) && value.length === 0) {
      const hint = "Name what is wanted, or leave the option out.";
      throw new DocmoatError("bad_request", `The list \`${name}\` is empty.`, hint);
    }
    if (value !== undefined && value !== null) url.searchParams.set(name, String(value));
  }
  const headers = {
    "content-length": body.size,
    ...(password && { "x-docmoat-password": header(password, "password") }),
    ...(lease.token && { authorization: `Bearer ${header(lease.token, "token")}` }),
  };
  // A connection of its own keeps it from any proxy that the global agent has.
  const settings = { method, headers, signal, socketPath: lease.socketPath, agent: false, timeout: CONNECT_TIME };
  const request = (url.protocol === "https:" ? https : http).request(url, settings);
  request.setTimeout(replyTime, () => request.destroy(Object.assign(new Error(), { code: "ETIMEDOUT" })));
  // Whichever of the two waits below is under way reports a failure.
  request.on("error", () => {});
  // A server may refuse a document before it has all of it.
  const answered = new AbortController();
  write(body, request, answered.signal).catch((error) => answered.signal.aborted || request.destroy(error));
  try {
    const [response] = (await once(request, "response")) as [http.IncomingMessage];
    answered.abort();
    return { status: response.statusCode, headers: response.headers, body: await buffer(response) };
  } finally {
    answered.abort();
    request.destroy();
  }
}

async function write(body: Body, request: http.ClientRequest, signal: AbortSignal): Promise<void> {
  for await (const part of body.parts()) {
    signal.throwIfAborted();
    if (!request.write(part)) await once(request, "drain", { signal });
  }
  request.end();
}

/** Node sends each character of a header as one byte. */
function header(secret: string, name: string): string {
  if (/\p{Cc}/u.test(secret)) {
    const message = `The ${name} has a character that HTTP cannot carry.`;
    throw new DocmoatError("bad_request", message, "Remove any line break.");
  }
  return Buffer.from(secret).toString("latin1");
}

/** `member` is one that such a reply always has. */
export function decode<T>(reply: Reply, member: keyof T): T {
  try {
    const value = JSON.parse(reply.body.toString());
    if (member === "error" ? value.error.code : value[member] !== undefined) return value;
  } catch {
    // The parser's message would quote the reply.
  }
  throw foreign(reply);
}

export function foreign(reply: Reply): DocmoatError {
  const message = `The answer, with status ${reply.status}, is not that of a docmoat server.`;
  return new DocmoatError("unreachable", message, "Check the address, and any proxy on the way.");
}
