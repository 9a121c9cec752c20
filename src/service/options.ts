import type { Clock } from "../core/clock.js";
import type { TeamOptions } from "../team/settings.js";
import type { BackgroundMode } from "./scheduling/background.js";
import type { ContextUpdate, ServiceWarning } from "./scheduling/workspace-manager.js";

export interface ServiceOptions {
  /**
   * The folders that requests may name, with all below them. Default: the current folder.
   * With none, the service keeps nothing on disk but models, and every search and pack is of the team index.
   */
  roots?: readonly string[];
  /** Where all is stored. Default: `REPOBRIEF_HOME`, or else the platform's folders for caches and for data. */
  home?: string;
  /** The user's own settings file. Default: `REPOBRIEF_SETTINGS`, or the platform's usual place. */
  settingsFile?: string;
  clock?: Clock;
  /**
   * Where the indexing that a request did not wait for is done: in this service until it is closed (the default),
   * in the resident process, which outlives it, or nowhere. `REPOBRIEF_BACKGROUND=off` also turns this off.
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
  /** The service has had nothing to do for a while, and has let go of its threads, models and memory cache. */
  idle: [];
  close: [];
}
