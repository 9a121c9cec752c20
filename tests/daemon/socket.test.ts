import { once } from "node:events";
import { existsSync, mkdirSync, statSync } from "node:fs";
import { connect, createServer } from "node:net";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { HAS_PIPES } from "../../src/daemon/note.js";
import { listenPrivately, removeSocket } from "../../src/daemon/socket.js";
import { useEnvironment } from "../semantic/helpers.js";
import { tempFolder } from "../support/workspace.js";

function made(name: string) {
  const path = join(tempFolder(), name);
  mkdirSync(path);
  return path;
}

test.each([
  ["is long", () => made("t".repeat(94))],
  ["has few characters but many bytes", () => made("漢".repeat(25))],
  ["does not exist", () => "/no/such/folder"],
  ["is relative", () => "."],
])("a long home gets a private socket, time after time, when TMPDIR %s", async (_, temporary) => {
  const home = made("h".repeat(100));
  useEnvironment({ TMPDIR: temporary() });
  for (const _ of ["first", "second"]) {
    const server = createServer((socket) => socket.end("hello"));
    const path = await listenPrivately(server, home);
    onTestFinished(() => {
      server.close();
      removeSocket(path);
      expect(HAS_PIPES || !existsSync(dirname(path))).toBe(true);
    });
    expect(String(await once(connect(path), "data"))).toBe("hello");
    if (HAS_PIPES) continue;
    expect([path[0], statSync(path).isSocket(), statSync(dirname(path)).mode & 0o777]).toEqual([
      "/",
      true,
      0o700,
    ]);
  }
});
