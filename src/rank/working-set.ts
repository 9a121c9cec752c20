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

/** Gives extra importance to the symbols of files that are open or have changed recently. */
export class WorkingSetBoost {
  #workingSet: WorkingSet | undefined;
  #members: ReadonlySet<string> | undefined;

  constructor(
    readonly activity: Activity,
    readonly open: readonly OpenFile[],
    readonly settings: RankingSettings,
  ) {}

  /** The set is built on first use, because outside git that means visiting every file. */
  get workingSet(): WorkingSet {
    const { ages, uncommitted, branch } = this.activity;
    this.#workingSet ??= {
      openFiles: [...new Set(this.open.map(({ path }) => path))],
      recentlyModified: [...ages.keys()].filter((path) => (ages.get(path) as number) < HOUR_MS).sort(),
      gitChanges: [...uncommitted],
      ...(branch && { currentBranch: branch }),
    };
    return this.#workingSet;
  }

  isInWorkingSet(path: string): boolean {
    const { openFiles, recentlyModified, gitChanges } = this.workingSet;
    this.#members ??= new Set([...openFiles, ...recentlyModified, ...gitChanges]);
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
