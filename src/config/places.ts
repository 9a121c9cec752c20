import { homedir } from "node:os";
import { join, resolve } from "node:path";
import envPaths from "env-paths";

export function defaultHome(): string {
  return absolutePath(process.env.REPOBRIEF_HOME?.trim() || envPaths("repobrief", { suffix: "" }).cache);
}

export function defaultUserSettingsFile(): string {
  return absolutePath(
    process.env.REPOBRIEF_SETTINGS?.trim() ||
      join(envPaths("repobrief", { suffix: "" }).config, "settings.yaml"),
  );
}

let baseFolder = ".";

/** The resident process leaves the folder that it was started in, but relative paths must still mean the same. */
export function resolvePathsFrom(folder: string): void {
  baseFolder = folder;
}

/** For a path that the user has set. Windows, Docker and CI files pass `~` on as it is. */
export function absolutePath(path: string): string {
  return /^~([/\\]|$)/.test(path) ? join(homedir(), path.slice(2)) : resolve(baseFolder, path);
}
