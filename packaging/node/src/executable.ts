import { createRequire } from "node:module";
import { DocmoatError } from "./error.js";

const USE_A_SERVER = "run `docmoat serve` on Linux, and name it in DOCMOAT_SERVER or in `new Client({ server })`.";

/** The one that came with this package. PATH could name another release, or another program. */
export function installedExecutable(): string {
  if (process.platform !== "linux") {
    const message = "The sandbox needs Linux, so nothing is read locally on this system.";
    throw new DocmoatError("sandbox_unavailable", message, `Instead, ${USE_A_SERVER}`);
  }
  const name = `docmoat-linux-${process.arch}`;
  try {
    return createRequire(import.meta.url).resolve(`${name}/docmoat`);
  } catch {
    const message = `The package ${name}, which has the executable, is not installed.`;
    throw new DocmoatError("sandbox_unavailable", message, `Install it, or ${USE_A_SERVER}`);
  }
}
