import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { loadSettings } from "../../src/config/settings.js";

/** A folder with a workspace in `repo/`, whose user's settings are `user.yaml`. */
export function scratch(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), "repobrief-settings-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const at = (path) => join(folder, path);
  mkdirSync(at("repo"));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(at(path)), { recursive: true });
    writeFileSync(at(path), content);
  }
  const load = (root = "repo") => {
    const warnings = [];
    return {
      settings: loadSettings(at(root), at("user.yaml"), (message) => warnings.push(message)),
      warnings,
    };
  };
  return { at, load };
}

export const loadWorkspace = (content) => scratch({ "repo/.ai/context.yaml": content }).load();
