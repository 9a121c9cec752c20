import { join, resolve } from "node:path";
import envPaths from "env-paths";

export function defaultHome(): string {
  return resolve(process.env.REPOBRIEF_HOME || envPaths("repobrief", { suffix: "" }).cache);
}

export function defaultUserSettingsFile(): string {
  return resolve(
    process.env.REPOBRIEF_SETTINGS || join(envPaths("repobrief", { suffix: "" }).config, "settings.yaml"),
  );
}
