import { readdirSync, readFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { expect, test, vi } from "vitest";
import { HubCache } from "../../src/models/files/hub-cache.js";
import { folder } from "../support/workspace.js";

// As Windows answers while another process has the file open.
vi.mock("node:fs/promises", async (original) => ({
  ...(await original()),
  rename: () => Promise.reject(Object.assign(new Error("in use"), { code: "EPERM" })),
}));

test("a file that cannot be replaced will do if another process has made it whole", async () => {
  const { root, at } = folder({ whole: "weights", short: "wei" });
  const create = (name) => new HubCache(root).create(at(name), (path) => writeFile(path, "weights"));
  await create("whole");
  for (const name of ["short", "absent"]) await expect(create(name)).rejects.toThrow("in use");
  expect([readFileSync(at("whole"), "utf8"), readdirSync(root).sort()]).toEqual([
    "weights",
    ["short", "whole"],
  ]);
});
