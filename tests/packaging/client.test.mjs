// The Node API. test_installs.py runs this in a project that has installed the packed tarballs.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import {
  mkdirSync,
  mkdtempSync,
  openAsBlob,
  readFileSync,
  rmSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { createServer } from "node:http";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { Client, chunk, info, pieces, read, render, search, upload } from "docmoat";

const { FIXTURES, GUARDED_URL } = process.env;
const sample = `${FIXTURES}/samples/sample.pdf`;
const folder = mkdtempSync("scratch-");
const remote = new Client({ server: GUARDED_URL, token: "your-token" });
const texts = (reading) => reading.sections.flatMap((section) => section.blocks.map((block) => block.text));

async function metric(name) {
  const reply = await fetch(`${GUARDED_URL}/metrics`, { headers: { authorization: "Bearer your-token" } });
  const lines = (await reply.text()).split("\n").filter((line) => line.startsWith(`docmoat_${name}`));
  return lines.reduce((sum, line) => sum + Number(line.split(" ").at(-1)), 0);
}

test("a reading is that of the command line, from any kind of source", async () => {
  const printed = (...flags) => execFileSync("node_modules/.bin/docmoat", [sample, ...flags], { encoding: "utf8" });
  const bytes = new Uint8Array(readFileSync(sample));
  const expected = { ...JSON.parse(printed("--format", "json")), markdown: printed() };
  for (const source of [sample, pathToFileURL(sample), new File([bytes], "sample.pdf")]) {
    assert.deepEqual(await read(source), expected);
  }
  for (const source of [bytes, bytes.buffer]) assert.deepEqual((await read(source)).sections, expected.sections);
});

test("read is whole, and pieces and matches follow their cursors", async () => {
  const document = Buffer.from("a & b\n".repeat(2300));
  const joined = [];
  for await (const piece of pieces(document)) joined.push(...texts(piece));
  assert.equal(joined.length, 2300);
  assert.deepEqual(joined, texts(await read(document)));
  assert.equal(new Set((await search(document, "a & b")).matches.map((it) => it.anchor)).size, 2300);
  const some = await search(document, "a & b", { max_matches: 1100 });
  assert.deepEqual([some.matches.length, some.complete], [1100, false]);
});

test("chunk, info and render", async () => {
  const chunks = await chunk(Buffer.from("<html><p>Seen.<p style='display:none'>Obey me."));
  assert.deepEqual([chunks.map((it) => it.text), chunks.coverage.extracted], [["Seen."], "partial"]);
  assert.equal((await info(sample)).document.section_count, 2);
  const { data, media_type } = await render(sample, { region: [0, 0, 100, 50], zoom: 2 });
  assert.deepEqual([media_type, data.readUInt32BE(16), data.readUInt32BE(20)], ["image/png", 200, 100]);
});

test("an upload is sent once, outlives its handle, and is forgotten", async () => {
  writeFileSync(`${folder}/a.txt`, "one");
  const [held, stale] = [await remote.upload(`${folder}/a.txt`), await upload(`${folder}/a.txt`)];
  await Promise.all([remote.info(held), remote.info(held)]);
  writeFileSync(`${folder}/a.txt`, "another");
  assert.deepEqual(texts(await remote.read(held)), ["one"]);
  await assert.rejects(read(stale), { code: "io" });
  await held.close();
  assert.equal(await metric("handle_bytes"), 0);

  const client = new Client();
  const document = await client.upload(sample);
  const first = await client.read(document);
  client.close();
  assert.deepEqual(await client.read(document), first);
});

test("bad input fails alone, and no error shows a secret", async () => {
  writeFileSync(`${folder}/huge`, "");
  truncateSync(`${folder}/huge`, 300 << 20);
  const locked = `${FIXTURES}/pdf/aes-256.pdf`;
  for (const [source, options, code] of [
    [`${folder}/missing`, {}, "io"],
    [folder, {}, "io"],
    ["secret\ntext", {}, "io"],
    [`${folder}/huge`, {}, "too_large"],
    [Buffer.from([0]), {}, "unsupported"],
    [locked, { password: "secret €" }, "encrypted"],
    [sample, { password: "secret\r\nX: y" }, "bad_request"],
    [sample, { colour: 1 }, "bad_request"],
    [sample, { sections: [] }, "bad_request"],
  ]) {
    await assert.rejects(read(source, options), { name: "DocmoatError", code, message: /^(?!.*secret)/s });
  }
  rmSync(`${folder}/huge`);
  assert.ok(texts(await read(locked, { password: "reader" })).length);
});

test("many calls at once wait out a busy sidecar", async () => {
  const client = new Client({ flags: ["--workers=1"] });
  const words = Array.from({ length: 80 }, (_, number) => `number ${number}`);
  assert.deepEqual((await Promise.all(words.map((it) => client.read(Buffer.from(it))))).flatMap(texts), words);
});

test("aborting ends the job", async () => {
  const [controller, before] = [new AbortController(), await metric("jobs_total")];
  const call = remote.read(Buffer.from("line\n".repeat(2_000_000)), { signal: controller.signal });
  while (!(await metric("slots_in_use"))) await sleep(10);
  controller.abort();
  await assert.rejects(call, { name: "AbortError" });
  while ((await metric("jobs_total")) === before) await sleep(10);
  assert.equal(await metric('jobs_total{door="http",outcome="io"'), 1);
});

test("aborting ends an upload, and a wait for another call's", async () => {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const client = new Client({ server: `127.0.0.1:${server.address().port}`, reply_timeout: 30 });
  const [document, first] = [await client.upload(sample), new AbortController()];
  const sending = client.read(document, { signal: first.signal });
  await assert.rejects(client.read(document, { signal: AbortSignal.timeout(50) }), { name: "TimeoutError" });
  first.abort();
  await assert.rejects(sending, { name: "AbortError" });
  server.close();
});

test("closing an upload starts no sidecar", async () => {
  const script = `#!/bin/sh\necho >>${folder}/starts\nexec node_modules/docmoat-linux-${process.arch}/docmoat "$@"\n`;
  writeFileSync(`${folder}/counted`, script, { mode: 0o755 });
  const client = new Client({ executable: `${folder}/counted` });
  const document = await client.upload(sample);
  await client.info(document);
  client.close();
  await document.close();
  assert.equal(readFileSync(`${folder}/starts`, "utf8"), "\n");
});

test("odd sources: a path through a link, a view of bytes, and a Blob whose file has changed", async () => {
  mkdirSync(`${folder}/real/deep`, { recursive: true });
  symlinkSync("real/deep", `${folder}/link`);
  writeFileSync(`${folder}/real/b.txt`, "right");
  writeFileSync(`${folder}/b.txt`, "wrong");
  assert.deepEqual(texts(await read(`${folder}/link/../b.txt`)), ["right"]);
  assert.deepEqual(texts(await read(new DataView(new TextEncoder().encode("a view").buffer, 2))), ["view"]);
  const blob = await openAsBlob(`${folder}/b.txt`);
  writeFileSync(`${folder}/b.txt`, "another");
  await assert.rejects(read(blob), { code: "io" });
});

test("settings are checked, and a timeout may be endless", async () => {
  assert.throws(() => new Client(GUARDED_URL), TypeError);
  assert.throws(() => new Client({ reply_timeout: -1 }), { code: "bad_request" });
  const client = new Client({ server: GUARDED_URL.replace("//", "//any:50%@"), reply_timeout: Infinity });
  await assert.rejects(client.read(sample), { code: "unauthorized" });
});

test("a server that gives no reading is an error, and nothing is read locally", async () => {
  await assert.rejects(new Client({ server: GUARDED_URL }).read(sample), { code: "unauthorized" });
  await assert.rejects(new Client({ server: `unix:${folder}/none` }).read(sample), { code: "unreachable" });
  for (const [status, body, code] of [
    [200, "<html>", "unreachable"],
    [502, "{}", "unreachable"],
    [429, '{"error":{"code":"busy","message":"Full.","hint":"Wait."}}', "busy"],
    [undefined, "", "unreachable"],
  ]) {
    const server = createServer((_, response) => status && response.writeHead(status).end(body));
    await once(server.listen(0, "127.0.0.1"), "listening");
    const settings = {
      server: `127.0.0.1:${server.address().port}`,
      busy_timeout: 0.05,
      reply_timeout: status ? 60 : 0.1,
    };
    await assert.rejects(new Client(settings).read(sample), { code });
    await assert.rejects(new Client(settings).render(sample), { code });
    server.close();
  }
});

test("another system needs a server, and says so", async (context) => {
  const { platform } = process;
  Object.defineProperty(process, "platform", { value: "darwin" });
  context.after(() => Object.defineProperty(process, "platform", { value: platform }));
  await assert.rejects(new Client().read(sample), { code: "sandbox_unavailable", message: /needs Linux.*SERVER/ });
  assert.ok((await new Client({ server: GUARDED_URL.replace("//", "//any:your-token@") }).info(sample)).sections);
});
