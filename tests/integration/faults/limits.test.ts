import { expect, test } from "vitest";
import { excesses, writeFiles } from "../../../bench/limits/inputs.js";
import { tempFolder } from "../../support/workspace.js";
import { serve } from "../programs.js";
import { command, shop } from "./helpers.js";

const SMALL_HEAP = { NODE_OPTIONS: "--max-old-space-size=200" };

test.for(Object.entries(excesses(1000)))(
  "%s is met with a clear word, in a small heap",
  async ([, [message, make]]) => {
    const [root, { args, files, stdin }] = [tempFolder(), make()];
    writeFiles(root, files);
    const { code, stderr } = await command(root, args, { env: SMALL_HEAP, input: stdin });
    expect(stderr).toMatch(message);
    expect(stderr).not.toContain("This is a bug");
    expect([0, 1, 2]).toContain(code);
  },
);

test("a server in a small heap refuses an endless body and a flood, and goes on answering", async () => {
  const server = await serve(shop().root, SMALL_HEAP);
  const search = (init?) => server.send("/api/context/search", { query: "prices the order" }, init);
  const endless = new ReadableStream({ pull: (stream) => stream.enqueue(new Uint8Array(65_536).fill(32)) });
  // The connection is closed with the refusal, which a client that is still sending may hear of first.
  const refusal = await search({ body: endless, duplex: "half" }).then(
    ({ status }) => status,
    ({ cause }) => cause.code,
  );
  expect([413, "EPIPE", "ECONNRESET"]).toContain(refusal);
  const statuses = await Promise.all(Array.from({ length: 300 }, async () => (await search()).status));
  expect(new Set(statuses)).toEqual(new Set([200, 429]));
  expect((await search()).status).toBe(200);
});
