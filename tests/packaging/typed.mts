// What a TypeScript user writes must compile against the packed types, and a mistake must not.

import { chunk, DocmoatError, read, type Section } from "docmoat";

const reading = await read("report.pdf", { sections: [1, 2], concealed: "include" });
export const parts: [string, Section[]] = [reading.markdown, reading.sections];
const chunks = await chunk(new Uint8Array());
export const facts: [string | undefined, string] = [chunks[0]?.from, chunks.coverage.extracted];
export const code = (error: unknown): string | false => error instanceof DocmoatError && error.code;
// @ts-expect-error There is no such choice.
await read("report.pdf", { concealed: "show" });
