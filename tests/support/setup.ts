import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, vi } from "vitest";

// Nothing of the developer's own git or repobrief settings may reach a test.
const folder = mkdtempSync(join(tmpdir(), "repobrief-env-"));
for (const name of Object.keys(process.env)) if (name.startsWith("REPOBRIEF_TEAM_")) delete process.env[name];
Object.assign(process.env, {
  XDG_CONFIG_HOME: folder,
  XDG_CACHE_HOME: join(folder, "cache"),
  XDG_DATA_HOME: join(folder, "data"),
  GIT_CONFIG_GLOBAL: join(folder, "gitconfig"),
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_AUTHOR_NAME: "test",
  GIT_AUTHOR_EMAIL: "test@example.com",
  GIT_COMMITTER_NAME: "test",
  GIT_COMMITTER_EMAIL: "test@example.com",
  // A test that wants a model names one.
  REPOBRIEF_EMBEDDER: "off",
  REPOBRIEF_BACKGROUND: "off",
  REPOBRIEF_HOME: join(folder, "home"),
  REPOBRIEF_SETTINGS: join(folder, "settings.yaml"),
});
afterAll(() => {
  // The next file runs in the same process.
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
  rmSync(folder, { recursive: true, force: true });
});
