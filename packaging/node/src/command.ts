#!/usr/bin/env node
// The `docmoat` command, which hands over to the executable.

import { spawn } from "node:child_process";
import { installedExecutable } from "./executable.js";

const SIGNALS = ["SIGHUP", "SIGINT", "SIGTERM"] as const;
/** As the executable ends where it has no sandbox. */
const UNAVAILABLE = 6;

function fail(error: unknown): never {
  console.error(`docmoat: ${(error as Error).message}`);
  process.exit(UNAVAILABLE);
}

try {
  const child = spawn(installedExecutable(), process.argv.slice(2), { stdio: "inherit" });
  for (const signal of SIGNALS) process.on(signal, () => child.kill(signal));
  child.on("error", fail).on("exit", (status, signal) => {
    process.exitCode = status ?? 1;
    if (signal) process.removeAllListeners(signal).kill(process.pid, signal);
  });
} catch (error) {
  fail(error);
}
