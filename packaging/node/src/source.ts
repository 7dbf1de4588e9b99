// A document's bytes, from a path or from memory, in a form that can be sent more than once.

import type { Stats } from "node:fs";
import { open, stat } from "node:fs/promises";
import { basename, isAbsolute, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { DocmoatError, reason } from "./error.js";

/** A path, a `file:` URL, or the bytes themselves. */
export type Source = string | URL | Uint8Array | ArrayBuffer | Blob;

export interface Body {
  name?: string;
  size: number;
  parts(): Iterable<Uint8Array> | AsyncIterable<Uint8Array>;
}

const PART_BYTES = 256 << 10;

export const EMPTY: Body = { size: 0, parts: () => [] };

export async function bodyOf(source: Source): Promise<Body> {
  if (typeof source === "string") return file(source);
  if (source instanceof URL && source.protocol === "file:") return file(fileURLToPath(source));
  if (source instanceof Blob) {
    const name = "name" in source ? String(source.name) : undefined;
    return { name, size: source.size, parts: () => partsOf(source) };
  }
  const bytes = source instanceof ArrayBuffer ? new Uint8Array(source) : source;
  if (!ArrayBuffer.isView(bytes)) throw new TypeError("A document is a path, a file: URL, bytes or a Blob.");
  return { size: bytes.byteLength, parts: () => [new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength)] };
}

async function* partsOf(blob: Blob): AsyncIterable<Uint8Array> {
  try {
    yield* blob.stream();
  } catch {
    throw new DocmoatError("io", "The Blob cannot be read.", "If it stands for a file, that has changed or gone.");
  }
}

/** It is streamed, so one that the server refuses for its size never fills this process. */
async function file(given: string): Promise<Body> {
  // `resolve` would drop `link/..`, and so name another file.
  const path = isAbsolute(given) ? given : `${process.cwd()}${sep}${given}`;
  // Text that was meant as the document itself must not reach a log.
  const shown = given.length < 256 && !/\p{C}/u.test(given) ? JSON.stringify(given) : "The path";
  const fail = (error: unknown): never => {
    throw new DocmoatError(
      "io",
      `${shown} cannot be read: ${reason(error)}.`,
      "Check the path. Pass content as bytes.",
    );
  };
  const version = (status: Stats) => `${status.size} ${status.mtimeMs}`;
  const first = await stat(path).catch(fail);
  if (!first.isFile()) {
    throw new DocmoatError("io", `${shown} is not a regular file.`, "Name a file, or pass its bytes.");
  }
  async function* parts() {
    const handle = await open(path).catch(fail);
    try {
      for (let left = first.size; left > 0; ) {
        const { buffer, bytesRead } = await handle.read(Buffer.allocUnsafe(Math.min(left, PART_BYTES))).catch(fail);
        if (bytesRead === 0 || version(await handle.stat()) !== version(first)) {
          throw new DocmoatError("io", `${shown} changed while it was in use.`, "Try again once it has been written.");
        }
        left -= bytesRead;
        yield buffer.subarray(0, bytesRead);
      }
    } finally {
      await handle.close();
    }
  }
  return { name: basename(path), size: first.size, parts };
}
