import { existsSync, readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { type Progress, Run } from "../../src/core/run.js";
import { hubFiles } from "../../src/models/files/hub-files.js";
import { ModelError } from "../../src/models/model.js";
import { failureOf, shortenTimeLimits, skipWaits } from "../remote/support.js";
import { networkEnvironment } from "../support/stand-ins/environment.js";
import { type HubOptions, hubStandIn } from "../support/stand-ins/hub.js";
import type { Fault, Script } from "../support/stand-ins/server.js";
import { tempFolder } from "../support/workspace.js";

const PIN = "a".repeat(40);
const WEIGHTS = "onnx/model.onnx";
const FILES = { "config.json": "{}", [WEIGHTS]: "w".repeat(200_000) };

vi.mock("../../src/models/files/hub-pins.js", async () => {
  const { blobId, digest } = await import("../support/stand-ins/hub.js");
  const files = {
    "config.json": { size: 2, hash: blobId("{}") },
    "onnx/model.onnx": { size: 200_000, hash: digest("sha256", "w".repeat(200_000)) },
  };
  return { PINS: new Map([["acme/pinned", { commit: "a".repeat(40), files }]]) };
});

async function setUp(model: string, options: HubOptions = {}) {
  const hub = await hubStandIn(model, FILES, options);
  if (model === "acme/pinned") hub.publish(FILES, PIN);
  networkEnvironment({ HF_ENDPOINT: `${hub.url}/` });
  skipWaits();
  const folder = join(tempFolder(), "models");
  /** Each call starts afresh, as a new process would. */
  const find = (file: string, run = new Run(), name = model) => hubFiles(name, folder).find(file, run);
  const read = async (file: string, name = model) =>
    readFileSync((await find(file, new Run(), name)) ?? "", "utf8");
  const kept = () =>
    (existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: "utf8" }) : []).filter((path) =>
      /\.partial$|files.*\.(json|onnx)$/.test(path),
    );
  return { hub, folder, find, read, kept, revision: () => hubFiles(model, folder).revision() };
}

test.each(["model", "../model", "a/..", "a/b/c", "a/b@", "a/b@../c", "a/b?c", "a\\b/c", "/a/b"])(
  "%s is no name",
  (name) => {
    expect(() => hubFiles(name, tempFolder())).toThrow(ModelError);
  },
);

describe.each(["acme/pinned", "acme/other"])("%s", (model) => {
  test("downloads once, with progress, into a private folder", async () => {
    const { hub, folder, find, read } = await setUp(model);
    const seen: Progress[] = [];
    await find(WEIGHTS, new Run({ onProgress: (progress) => seen.push(progress) }));
    expect([await read(WEIGHTS), await read("config.json")]).toEqual([FILES[WEIGHTS], "{}"]);
    expect(seen.at(-1)).toEqual({ stage: "downloading", done: 200_000, total: 200_000 });
    expect(hub.received).toHaveLength(2);
    expect(statSync(folder).mode & 0o777).toBe(0o700);
  });

  test("a file's name cannot lead elsewhere", async () => {
    await expect((await setUp(model)).find("../config.json")).rejects.toThrow(ModelError);
  });

  test("the token goes to the hub and not to its storage", async () => {
    const { hub, find } = await setUp(model, { token: "token" });
    expect((await failureOf(find(WEIGHTS))).hint).toContain("HF_TOKEN");
    vi.stubEnv("HF_TOKEN", "token");
    await find(WEIGHTS);
    expect(hub.storage.received[0].headers.authorization).toBeUndefined();
  });

  test("offline, it uses what it has and asks for nothing", async () => {
    const { hub, find, read } = await setUp(model);
    await find("config.json");
    vi.stubEnv("HF_HUB_OFFLINE", "1");
    expect(await read("config.json")).toBe("{}");
    await expect(find(WEIGHTS)).rejects.toThrow("HF_HUB_OFFLINE");
    expect(hub.received).toHaveLength(1);
  });

  test.each<[string, Fault | Script]>([
    ["a 500", 500],
    ["a 429", 429],
    ["a broken body", (_request, proper) => ({ ...proper, halfway: "drop" })],
    ["a short body", { body: "w" }],
    ["a long body", { body: "w".repeat(300_000) }],
    ["other bytes", { body: "x".repeat(200_000) }],
  ])("%s is tried once more, and leaves nothing behind", async (_name, fault) => {
    const { hub, find, read, kept } = await setUp(model);
    hub.storage.next(fault, fault, fault);
    expect(await failureOf(find(WEIGHTS))).toBeInstanceOf(ModelError);
    expect(kept()).toEqual([]);
    expect(await read(WEIGHTS)).toBe(FILES[WEIGHTS]);
  });

  test("a small file is checked against git's hash", async () => {
    const { hub, find } = await setUp(model);
    hub.always((_request, proper) => ({ ...proper, body: "[]" }));
    await expect(find("config.json")).rejects.toThrow("expected hash");
  });

  test("an abort leaves nothing behind", async () => {
    const { hub, find, kept } = await setUp(model);
    hub.storage.always((_request, proper) => ({ ...proper, halfway: "hang" }));
    const controller = new AbortController();
    const run = new Run({
      signal: controller.signal,
      onProgress: ({ done }) => done > 0 && controller.abort("enough"),
    });
    await expect(find(WEIGHTS, run)).rejects.toBe("enough");
    expect(kept()).toEqual([]);
  });

  test("a file whose size has changed is fetched again", async () => {
    const { find, read } = await setUp(model);
    writeFileSync((await find(WEIGHTS)) ?? "", "cut");
    expect(await read(WEIGHTS)).toBe(FILES[WEIGHTS]);
  });

  test("several downloads at once agree, even from a mirror that names no commit", async () => {
    const { read, kept } = await setUp(model, { bare: true });
    expect(await Promise.all([1, 2, 3].map(() => read(WEIGHTS)))).toEqual(new Array(3).fill(FILES[WEIGHTS]));
    expect(kept()).toHaveLength(1);
  });
});

describe("trouble", () => {
  test("a hub that is down, or silent for five seconds, is a ModelError", async () => {
    const { hub, find } = await setUp("acme/pinned");
    const limits = shortenTimeLimits();
    hub.always("hang");
    expect(await failureOf(find(WEIGHTS))).toBeInstanceOf(ModelError);
    expect(limits[0]).toBe(5000);
    await hub.close();
    expect((await failureOf(find(WEIGHTS))).hint).toContain("HF_ENDPOINT");
  });

  test("a stalled download ends after HF_HUB_DOWNLOAD_TIMEOUT", async () => {
    const { hub, find, kept } = await setUp("acme/pinned");
    vi.stubEnv("HF_HUB_DOWNLOAD_TIMEOUT", "0.5");
    hub.storage.always((_request, proper) => ({ ...proper, halfway: "hang" }));
    await expect(find(WEIGHTS)).rejects.toThrow(/stalled|did not answer/);
    expect(kept()).toEqual([]);
  });

  test("stale temporary files go, and fresh ones stay", async () => {
    const { folder, find } = await setUp("acme/pinned");
    await find("config.json");
    const paths = ["stale.partial", "fresh.partial"].map((name) => join(folder, "acme/pinned", name));
    for (const path of paths) writeFileSync(path, "");
    utimesSync(paths[0], 0, 0);
    await find("config.json");
    expect(paths.map(existsSync)).toEqual([false, true]);
  });

  test("a folder that cannot be made is a ModelError", async () => {
    const { folder, find } = await setUp("acme/other");
    writeFileSync(folder, "");
    await expect(find("config.json")).rejects.toThrow(`cannot be kept in ${folder}`);
  });
});

describe("a pinned model", () => {
  test("knows its revision and its files without asking", async () => {
    const { hub, find, revision } = await setUp("acme/pinned");
    expect([revision(), await find("vocab.txt"), await find("constructor")]).toEqual([
      PIN,
      undefined,
      undefined,
    ]);
    expect(hub.received).toEqual([]);
  });

  test("takes main from a mirror without the commit, only where the hash matches", async () => {
    const { hub, read } = await setUp("acme/pinned", { mainOnly: true });
    hub.publish({ ...FILES, "config.json": "[]" });
    expect(await read(WEIGHTS)).toBe(FILES[WEIGHTS]);
    await expect(read("config.json")).rejects.toThrow("expected hash");
  });

  test("is not pinned at another revision", async () => {
    const { hub, read } = await setUp("acme/pinned");
    const commit = hub.publish({ "config.json": "[]" });
    expect(await read("config.json", `acme/pinned@${commit}`)).toBe("[]");
    expect(await read("config.json")).toBe("{}");
  });
});

describe("an unpinned model", () => {
  test("stays at the commit of its first reply", async () => {
    const { hub, find, read, revision } = await setUp("acme/other");
    expect(revision()).toBeUndefined();
    await find("vocab.txt");
    hub.publish({ [WEIGHTS]: "newer" });
    expect([revision(), await read(WEIGHTS)]).toEqual([hub.commit, FILES[WEIGHTS]]);
  });

  test.each([{}, { bare: true }, { mainOnly: true }])(
    "needs no network the second time, with %j",
    async (options) => {
      const { hub, folder } = await setUp("acme/other", options);
      const use = async () => {
        const files = hubFiles("acme/other", folder);
        const paths = [];
        for (const file of ["before.json", "config.json", "after.json"])
          paths.push(await files.find(file, new Run()));
        return [...paths, files.revision()];
      };
      const first = await use();
      expect(first).toEqual([undefined, expect.any(String), undefined, expect.any(String)]);
      await hub.close();
      expect(await use()).toEqual(first);
    },
  );

  test("does not mix in files of a mirror that has moved on", async () => {
    const { hub, find } = await setUp("acme/other", { mainOnly: true });
    await find("config.json");
    hub.publish({ [WEIGHTS]: "newer" });
    await expect(find(WEIGHTS)).rejects.toThrow("no longer has");
  });

  test("does not remember a missing model as missing files", async () => {
    const { hub, find, read } = await setUp("acme/other");
    await expect(find("config.json", new Run(), "acme/typo")).rejects.toThrow("HTTP 404");
    hub.next({ status: 404 });
    expect(await find("config.json")).toBeUndefined();
    expect(await read("config.json")).toBe("{}");
  });

  test("takes a body of unannounced length, but not a sign-in page", async () => {
    const { hub, read } = await setUp("acme/other", { bare: true });
    hub.always({ body: "<html>", headers: { "content-type": "text/html" } });
    await expect(read("config.json")).rejects.toThrow("web page");
    hub.always({ body: "{}", headers: { "transfer-encoding": "chunked" } });
    expect(await read("config.json")).toBe("{}");
  });
});
