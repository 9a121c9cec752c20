import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { loadSettings } from "../../src/config/settings.js";
import { DEFAULT_SETTINGS } from "../../src/config/settings-schema.js";
import { packageFile } from "../../src/core/package-files.js";
import { run } from "../cli/helpers.js";
import { folder, listed } from "../support/workspace.js";

// `files/VERSION.json` has files that the release or its users wrote, by group and path. None is ever changed.
// Its settings have each key that was new in that release.
const FILES = packageFile("tests/release/files");
const RELEASES = Object.fromEntries(
  readdirSync(FILES).map((name) => [
    name.replace(".json", ""),
    JSON.parse(readFileSync(join(FILES, name), "utf8")),
  ]),
);
const SOURCE = { "src/tax.ts": "export const rate = 0.2;\n" };

/** What each release's settings meant to the users who wrote them. */
const MEANT = {
  "1.0.0": {
    selection: {
      patterns: ["src/**", "README.md"],
      exclude: ["*.snap", "fixtures/"],
      unignore: ["sdk/api.ts"],
      maxFiles: 40,
      maxTokens: 100_000,
    },
    cache: { maxMemoryMB: 100, maxDiskGB: 2, ttlSeconds: 600 },
    parsing: { languages: ["typescript", "python"], maxWorkspaceFiles: 50_000, waitForMB: 4 },
    ranking: {
      modifiers: { recent: 50 },
      weights: { example: 0, doc: [-1, -4] },
      priorityWeights: { hasTests: 5 },
      workingSetBoost: 30,
      recencyDecay: 2,
    },
    output: { format: "markdown", tokenizer: "cl100k_base", secrets: "warn" },
    embedding: { embedder: "openai:model", dimensions: 256, maxTokens: 1_000_000, queryPrefix: "query: " },
    reranking: { reranker: "http:model", always: false },
  },
  unreleased: {
    parsing: { fileTypes: { "*.tpl": "php" }, encodings: { "legacy/": "shift_jis" } },
    selection: { usePrivacyFiles: false },
    output: { model: "claude", secrets: "redact" },
  },
};

function settingsIn(root: string, userFile: string) {
  vi.stubEnv("REPOBRIEF_EMBEDDER", undefined);
  const settings = loadSettings(root, userFile, (warning) => expect.fail(warning));
  vi.unstubAllEnvs();
  return settings;
}

describe.each(Object.entries(RELEASES))("the files of %s", (release, { init, settings, packs }) => {
  test("has settings that mean what they did", () => {
    const { at } = folder(settings);
    expect(settingsIn(at("repo"), at("user.yaml"))).toMatchObject(MEANT[release]);
  });

  test("has starter files that still change no setting and hide nothing", async () => {
    const { root, at } = folder({ ...SOURCE, ...init });
    expect(settingsIn(root, at("absent.yaml"))).toEqual(DEFAULT_SETTINGS);
    expect(await listed(root)).toContain("src/tax.ts");
  });

  test("has saved packs that are kept out of answers, and that -o may replace", async () => {
    const workspace = folder({ ...SOURCE, ...packs });
    const { stdout } = await run(workspace, ["grep", "net / 5", "--json"]);
    expect(JSON.parse(stdout).files).toEqual([]);
    for (const name of Object.keys(packs)) {
      const { code, stderr } = await run(workspace, ["pack", "src/tax.ts", "-o", workspace.at(name)]);
      expect(code, stderr).toBe(0);
      expect(readFileSync(workspace.at(name), "utf8")).toContain("rate = 0.2");
    }
  });
});

test.each(Object.entries(RELEASES).filter(([, { setup }]) => setup))(
  "what `setup` wrote in %s can be removed",
  async (_, { setup }) => {
    const workspace = folder(setup);
    const { code } = await run(workspace, ["setup", "--remove"]);
    expect(code).toBe(0);
    expect(Object.keys(setup).filter((path) => existsSync(workspace.at(path)))).toEqual([]);
  },
);
