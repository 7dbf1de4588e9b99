// The private `docmoat serve` that a client starts on first use.

import { type ChildProcess, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { closeSync, mkdtempSync, openSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DocmoatError, reason } from "./error.js";
import { installedExecutable } from "./executable.js";
import type { Lease, Server } from "./server.js";

/** The caller's secrets, and whatever systemd has told it, are nothing to the sidecar. */
const SETTINGS = /^(DOCMOAT_(?!TOKEN_FILE$|PASSWORD$).*|HOME|XDG_DATA_HOME)$/;
/** A socket's path may have 107 bytes in all. */
const LONGEST_FOLDER = 64;
/** Linux's flag for a descriptor that only names a file. Node has no constant for it. */
const O_PATH = 0o10000000;
const BASE = new URL("http://localhost");

interface Running {
  child: ChildProcess;
  descriptor: number;
}

/** It ends when its last holder lets go, or when the end of this process closes its standard input. */
interface Held {
  running: Promise<Running>;
  holders: number;
}

export class Sidecar implements Server {
  #current?: Held;

  constructor(
    private readonly executable: string | undefined,
    private readonly flags: readonly string[],
  ) {}

  get isStarted(): boolean {
    return this.#current !== undefined;
  }

  async lease(): Promise<Lease> {
    this.#current ??= { running: start(this.executable ?? installedExecutable(), this.flags), holders: 1 };
    const held = this.#current;
    held.holders += 1;
    const release = (hasGone: boolean) => {
      if (hasGone && this.#current === held) this.close();
      letGo(held);
    };
    try {
      // The socket has no name but this one, so no other user can reach it and a crash leaves nothing behind.
      const socketPath = `/proc/self/fd/${(await held.running).descriptor}`;
      return { label: "the sidecar", base: BASE, socketPath, release };
    } catch (error) {
      release(true);
      throw error;
    }
  }

  close(): void {
    if (this.#current) letGo(this.#current);
    this.#current = undefined;
  }
}

function letGo(held: Held): void {
  held.holders -= 1;
  if (held.holders > 0) return;
  const stop = ({ child, descriptor }: Running) => {
    child.stdin?.destroy();
    closeSync(descriptor);
  };
  // Each caller has already been told of a failure to start.
  held.running.then(stop, () => {});
}

async function start(executable: string, flags: readonly string[]): Promise<Running> {
  let folder: string | undefined;
  let child: ChildProcess | undefined;
  try {
    folder = mkdtempSync(join(Buffer.byteLength(tmpdir()) <= LONGEST_FOLDER ? tmpdir() : "/tmp", "docmoat-"));
    const path = join(folder, randomBytes(8).toString("hex"));
    child = spawn(executable, ["serve", `--listen=unix:${path}`, "--exit-on-stdin-close", ...flags], {
      stdio: ["pipe", "ignore", "pipe"],
      env: Object.fromEntries(Object.entries(process.env).filter(([name]) => SETTINGS.test(name))),
      // Ctrl-C is for the caller, who may want to finish its work.
      detached: true,
    });
    await listening(child);
    child.stderr?.destroy();
    child.unref();
    return { child, descriptor: openSync(path, O_PATH) };
  } catch (error) {
    child?.stdin?.destroy();
    if (error instanceof DocmoatError) throw error;
    const hint = "It needs its executable, and a temporary folder that it can write to (TMPDIR).";
    throw new DocmoatError("unreachable", `The sidecar could not be started: ${reason(error)}.`, hint);
  } finally {
    if (folder) rmSync(folder, { recursive: true, force: true });
  }
}

function listening(child: ChildProcess): Promise<void> {
  return new Promise((resolve, reject) => {
    let said = "";
    child.stderr?.setEncoding("utf8").on("data", (text) => {
      said += text;
      if (said.includes('"event":"listening"')) resolve();
    });
    child.on("error", reject).on("close", (status, signal) => reject(refusal(said, status ?? signal)));
  });
}

function refusal(said: string, ending: unknown): DocmoatError {
  const [, code, message, hint] = /^docmoat: (\w+): (.*)\nhint: (.*)/m.exec(said) ?? [];
  if (code && message && hint) return new DocmoatError(code, message, hint);
  const usage = /^error: (.*)/.exec(said)?.[1];
  return usage
    ? new DocmoatError(
        "bad_request",
        `The sidecar refused its settings: ${usage}.`,
        "Check `flags` and the DOCMOAT_ variables.",
      )
    : new DocmoatError("unreachable", `The sidecar ended with ${ending} as it started.`, "Run `docmoat check`.");
}
