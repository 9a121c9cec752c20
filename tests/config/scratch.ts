import { mkdirSync } from "node:fs";
import { loadSettings } from "../../src/config/settings.js";
import { folder } from "../support/workspace.js";

// The other tests turn the embedder off, which would hide its default. No model is loaded here.
delete process.env.REPOBRIEF_EMBEDDER;

/** A folder with a workspace in `repo/`, whose user's settings are `user.yaml`. */
export function scratch(files = {}) {
  const { at } = folder(files);
  mkdirSync(at("repo"), { recursive: true });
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
