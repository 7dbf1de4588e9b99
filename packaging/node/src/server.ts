// Where requests go, and a `docmoat serve` that something else has started.

import { readFileSync } from "node:fs";
import { unescape as unquote } from "node:querystring";
import { DocmoatError, reason } from "./error.js";

/** One request's hold on a server. */
export interface Lease {
  /** For messages. It never holds the token. */
  label: string;
  base: URL;
  socketPath?: string;
  token?: string;
  /** A server that `hasGone` is not leased again, where there can be another. */
  release(hasGone: boolean): void;
}

export interface Server {
  readonly isStarted: boolean;
  lease(): Promise<Lease>;
}

export function remote(address: string, given?: string): Server {
  const socketPath = address.startsWith("unix:") ? address.slice("unix:".length) : undefined;
  const url = socketPath ? "http://localhost" : address.includes("://") ? address : `http://${address}`;
  if (!URL.canParse(url) || !/^https?:/.test(url)) {
    const hint = "Give HOST:PORT, an http or https URL, or unix:PATH.";
    throw new DocmoatError("bad_request", "The server's address is not valid.", hint);
  }
  const { origin, host, pathname, password } = new URL(url);
  const base = new URL(pathname.replace(/\/*$/, "/"), origin);
  const token = given || unquote(password) || tokenFromFile();
  const lease = { label: socketPath ? address : host, base, socketPath, token, release() {} };
  return { isStarted: true, lease: async () => lease };
}

function tokenFromFile(): string | undefined {
  const path = process.env.DOCMOAT_TOKEN_FILE;
  try {
    return path && readFileSync(path, "utf8").split("\n")[0]?.trim();
  } catch (error) {
    throw new DocmoatError("io", `The token's file cannot be read: ${reason(error)}.`, "Check DOCMOAT_TOKEN_FILE.");
  }
}
