import type { RankingSettings } from "../config/settings-schema.js";
import type { Activity } from "../core/activity.js";
import { HOUR_MS } from "../core/clock.js";
import type { OpenFile } from "../retrieve/retriever.js";

/** What the user is working on. */
export interface WorkingSet {
  openFiles: string[];
  /** Changed in the last hour. */
  recentlyModified: string[];
  /** Untracked, staged or edited. */
  gitChanges: string[];
  /** Absent outside git, on a detached head, and for a commit. */
  currentBranch?: string;
}

/** The share of the points for recency that a file keeps until it is this many hours old. */
const FADING = [
  { hours: 1, share: 1 },
  { hours: 24, share: 0.5 },
  { hours: 168, share: 0.2 },
];

/** The points that a file's symbols get for where the user is, and for what has lately changed. */
export class Attention {
  readonly workingSet: WorkingSet;
  readonly #members: ReadonlySet<string>;

  constructor(
    readonly activity: Activity,
    readonly open: readonly OpenFile[],
    readonly settings: RankingSettings,
  ) {
    const { ages, uncommitted, branch } = activity;
    const openFiles = [...new Set(open.map(({ path }) => path))];
    const recentlyModified: string[] = [];
    ages.forEach((age, path) => {
      if (age < HOUR_MS) recentlyModified.push(path);
    });
    recentlyModified.sort();
    this.workingSet = {
      openFiles,
      recentlyModified,
      gitChanges: [...uncommitted],
      ...(branch && { currentBranch: branch }),
    };
    this.#members = new Set([...openFiles, ...recentlyModified, ...uncommitted]);
  }

  isInWorkingSet(path: string): boolean {
    return this.#members.has(path);
  }

  pointsFor(path: string): number {
    const { priorityWeights, recencyDecay, workingSetBoost } = this.settings;
    const age = this.activity.ages.get(path);
    const step =
      age === undefined ? undefined : FADING.find(({ hours }) => age * recencyDecay < hours * HOUR_MS);
    return priorityWeights.recent * (step?.share ?? 0) + (this.isInWorkingSet(path) ? workingSetBoost : 0);
  }
}
