import { existsSync } from "node:fs";
import { join, resolve } from "node:path";

/** For each kind of data, its usual folder on each system, and the variable that overrides it. */
const PLACES = {
  cache: { darwin: "Caches", win32: ["LOCALAPPDATA", "Local", "Cache"], xdg: ["XDG_CACHE_HOME", ".cache"] },
  config: {
    darwin: "Preferences",
    win32: ["APPDATA", "Roaming", "Config"],
    xdg: ["XDG_CONFIG_HOME", ".config"],
  },
  data: {
    darwin: "Application Support",
    win32: ["LOCALAPPDATA", "Local", "Data"],
    xdg: ["XDG_DATA_HOME", ".local/share"],
  },
} as const;

export function defaultHome(): string {
  return namedHome() ?? platformFolder("cache");
}

/**
 * Returns the folder of `user.db`. That is the home if the user has named one, and otherwise a folder that cache
 * cleaners leave alone.
 */
export function dataFolderFor(home = namedHome()): string {
  const folder = platformFolder("data");
  if (home === undefined) return folder;
  // A run without the variable may have moved the database out of the folder that this run names.
  const hasMoved =
    home === platformFolder("cache") &&
    !existsSync(join(home, "user.db")) &&
    existsSync(join(folder, "user.db"));
  return hasMoved ? folder : home;
}

/**
 * Returns the variables that give a child process this home. The default home is left unnamed, because naming it would
 * move `user.db` there.
 */
export function homeVariables(home: string): { REPOBRIEF_HOME?: string } {
  return namedHome() === undefined && home === defaultHome() ? {} : { REPOBRIEF_HOME: home };
}

export function defaultUserSettingsFile(): string {
  return absolutePath(
    process.env.REPOBRIEF_SETTINGS?.trim() || join(platformFolder("config"), "settings.yaml"),
  );
}

/** Where editors built on Electron keep their settings. */
export function editorSettingsFolder(): string {
  return process.platform === "darwin" ? systemFolder("data") : systemFolder("config");
}

function namedHome(): string | undefined {
  const home = process.env.REPOBRIEF_HOME?.trim();
  return home ? absolutePath(home) : undefined;
}

function platformFolder(kind: keyof typeof PLACES): string {
  return join(systemFolder(kind), "repobrief", process.platform === "win32" ? PLACES[kind].win32[2] : "");
}

function systemFolder(kind: keyof typeof PLACES): string {
  const { env, platform } = process;
  const { darwin, win32, xdg } = PLACES[kind];
  if (platform === "darwin") return absolutePath(join(userFolder(), "Library", darwin));
  if (platform === "win32") return absolutePath(env[win32[0]] || join(userFolder(), "AppData", win32[1]));
  return absolutePath(env[xdg[0]] || join(userFolder(), xdg[1]));
}

/** Every command needs this, so `node:os` is loaded only if the variable that it would read is not set. */
function userFolder(): string {
  const variable = process.platform === "win32" ? process.env.USERPROFILE : process.env.HOME;
  return variable || process.getBuiltinModule("node:os").homedir();
}

let baseFolder = ".";

/** Sets the base of relative paths. The resident process changes its folder, but the paths must keep their meaning. */
export function resolvePathsFrom(folder: string): void {
  baseFolder = folder;
}

/** Resolves a path that the user has set. It expands `~`, which Windows, Docker and CI files leave as it is. */
export function absolutePath(path: string): string {
  return /^~([/\\]|$)/.test(path) ? join(userFolder(), path.slice(2)) : resolve(baseFolder, path);
}
