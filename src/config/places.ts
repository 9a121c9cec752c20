import { join, resolve } from "node:path";

export function defaultHome(): string {
  return absolutePath(process.env.REPOBRIEF_HOME?.trim() || platformFolder("cache"));
}

export function defaultUserSettingsFile(): string {
  return absolutePath(
    process.env.REPOBRIEF_SETTINGS?.trim() || join(platformFolder("config"), "settings.yaml"),
  );
}

function platformFolder(kind: "cache" | "config"): string {
  const { env, platform } = process;
  const isCache = kind === "cache";
  if (platform === "darwin")
    return join(userFolder(), "Library", isCache ? "Caches" : "Preferences", "repobrief");
  if (platform === "win32") {
    return isCache
      ? join(env.LOCALAPPDATA || join(userFolder(), "AppData", "Local"), "repobrief", "Cache")
      : join(env.APPDATA || join(userFolder(), "AppData", "Roaming"), "repobrief", "Config");
  }
  return join(
    (isCache ? env.XDG_CACHE_HOME : env.XDG_CONFIG_HOME) || join(userFolder(), `.${kind}`),
    "repobrief",
  );
}

/** Every command asks, so `node:os` is loaded only when the variable that it would read is not set. */
function userFolder(): string {
  const variable = process.platform === "win32" ? process.env.USERPROFILE : process.env.HOME;
  return variable || process.getBuiltinModule("node:os").homedir();
}

let baseFolder = ".";

/** The resident process leaves the folder that it was started in, but relative paths must still mean the same. */
export function resolvePathsFrom(folder: string): void {
  baseFolder = folder;
}

/** For a path that the user has set. Windows, Docker and CI files pass `~` on as it is. */
export function absolutePath(path: string): string {
  return /^~([/\\]|$)/.test(path) ? join(userFolder(), path.slice(2)) : resolve(baseFolder, path);
}
