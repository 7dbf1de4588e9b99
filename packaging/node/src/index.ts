/**
 * Reads untrusted documents into located text. Each is parsed by a fresh sandboxed process, and never by this one.
 * @module
 */

import { Client } from "./client.js";

export { type Call, type Chunks, Client, type Picture, type Settings } from "./client.js";
export { DocmoatError } from "./error.js";
export type { Source } from "./source.js";
export type * from "./types.js";
export type { Upload } from "./upload.js";

const client = new Client();

export const read = client.read.bind(client);
export const pieces = client.pieces.bind(client);
export const chunk = client.chunk.bind(client);
export const info = client.info.bind(client);
export const search = client.search.bind(client);
export const render = client.render.bind(client);
export const upload = client.upload.bind(client);
