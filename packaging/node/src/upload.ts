import { hasCode } from "./error.js";
import { type Body, EMPTY } from "./source.js";
import { decode, type Reply, type Request, type Transport } from "./transport.js";
import type { Handle } from "./types.js";

/** A document that the server holds for many calls. It stands in for a path or bytes. */
export class Upload {
  #handle?: string;
  #isWanted = true;
  #sending?: Promise<void>;

  /** @internal */
  constructor(
    private readonly transport: Transport,
    /** @internal */
    readonly body: Body,
  ) {}

  /** Has the server forget it now, and not when the handle expires. */
  async close(): Promise<void> {
    this.#isWanted = false;
    await this.#sending?.catch(() => {});
    const handle = this.#handle;
    this.#handle = undefined;
    // A sidecar that has ended took its handles with it.
    if (!handle || !this.transport.server().isStarted) return;
    // One that cannot be deleted has gone, or will expire.
    await this.transport
      .request({ method: "DELETE", route: `documents/${handle}`, options: {}, body: EMPTY })
      .catch(() => {});
  }

  /** @internal */
  async post(route: string, options: Request["options"]): Promise<Reply> {
    if (this.#sending) {
      await settled(this.#sending, options.signal);
    } else if (this.#isWanted && !this.#handle) {
      this.#sending = this.#send({ signal: options.signal });
      await this.#sending;
    }
    const document = this.#handle;
    try {
      if (document) {
        return await this.transport.request({ method: "POST", route, options: { ...options, document }, body: EMPTY });
      }
    } catch (error) {
      if (!hasCode(error, "unknown_document")) throw error;
      this.#handle = undefined;
    }
    // The bytes themselves are good with any replica, which a new handle might not be.
    return this.transport.request({ method: "POST", route, options, body: this.body });
  }

  async #send(options: Request["options"]): Promise<void> {
    try {
      const reply = await this.transport.request({ method: "POST", route: "documents", options, body: this.body });
      this.#handle = decode<Handle>(reply, "document").document;
    } catch (error) {
      if (!hasCode(error, "too_large")) throw error;
      this.#isWanted = false;
    } finally {
      this.#sending = undefined;
    }
  }
}

/** Waits for another call's sending, whose failure or abort is that call's alone. */
function settled(sending: Promise<void>, signal?: AbortSignal): Promise<void> {
  signal?.throwIfAborted();
  return new Promise((resolve) => {
    const leave = () => {
      signal?.removeEventListener("abort", leave);
      resolve();
    };
    signal?.addEventListener("abort", leave);
    sending.then(leave, leave);
  });
}
