import { isWithin, joinPath } from "../core/paths.js";
import { splitTeamPath, teamPath } from "../core/team-paths.js";
import type { Corpus } from "../snapshot/corpus.js";
import type { Head } from "./heads.js";

/** Overlays the workspace on a pushed repository. Either of the two may be a subfolder of the other. */
export class Mount {
  constructor(
    readonly head: Head,
    /** The workspace's path from the top of its repository. */
    private readonly folder: string,
    readonly corpus: Corpus,
  ) {}

  /** Whether the workspace contains the whole pushed repository. */
  get isWhole(): boolean {
    return isWithin(this.head.folder, this.folder);
  }

  /** Whether the workspace overrides this path of the repository. */
  covers(path: string): boolean {
    return isWithin(joinPath(this.head.folder, path), this.folder);
  }

  /** The inverse of `teamPathOf`. Returns undefined for a file outside the workspace. */
  workspacePathOf(name: string): string | undefined {
    const { repo, path = "" } = splitTeamPath(name) ?? {};
    if (repo !== this.head.name || !this.covers(path)) return undefined;
    return joinPath(this.head.folder, path).slice(this.folder === "" ? 0 : this.folder.length + 1);
  }

  /** Converts a workspace path to `REPO:/PATH`. Returns undefined for a path outside the pushed folder. */
  teamPathOf(path: string): string | undefined {
    const [{ name, folder }, whole] = [this.head, joinPath(this.folder, path)];
    return isWithin(whole, folder)
      ? teamPath(name, folder === "" ? whole : whole.slice(folder.length + 1))
      : undefined;
  }
}
