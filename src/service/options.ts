import type { Clock } from "../core/clock.js";
import type { TeamOptions } from "../team/settings.js";
import type { BackgroundMode } from "./scheduling/background.js";
import type { ContextUpdate, ServiceWarning } from "./scheduling/workspace-manager.js";

export interface ServiceOptions {
  /**
   * The folders that requests may name, including their subfolders. The default is the current folder. With an empty
   * list, the service stores only models, and every search and pack reads the team index.
   */
  roots?: readonly string[];
  /** Where data is stored. The default is `REPOBRIEF_HOME`, or else the platform's cache and data folders. */
  home?: string;
  /** The user's own settings file. The default is `REPOBRIEF_SETTINGS`, or else the platform's usual place. */
  settingsFile?: string;
  clock?: Clock;
  /**
   * Where to finish the indexing that a request did not wait for: in this service until it closes (the default), in the
   * resident process, or nowhere. `REPOBRIEF_BACKGROUND=off` also turns this off.
   */
  background?: BackgroundMode;
  /** Whether to watch each workspace from its first request on (the default). Otherwise every request scans it. */
  watch?: boolean;
  /** Where the team index is. Credentials come from the environment. */
  team?: TeamOptions;
}

export interface ServiceEvents {
  "context-updated": [ContextUpdate];
  /** Something went wrong between requests. */
  warning: [ServiceWarning];
  /** The service has been idle for a while, and has released its threads, models and memory cache. */
  idle: [];
  close: [];
}
