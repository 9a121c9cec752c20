import { isWithin, joinPath } from "../core/paths.js";
import { splitTeamPath, teamPath } from "../core/team-paths.js";
import type { Corpus } from "../snapshot/corpus.js";
import type { Head } from "./heads.js";

/** Where the workspace's files lie in a pushed repository. Either may be only a folder of the other. */
export class Mount {
  constructor(
    readonly head: Head,
    /** The workspace, from the top of its repository. */
    private readonly folder: string,
    readonly corpus: Corpus,
  ) {}

  /** Whether the workspace has all of the repository. */
  get isWhole(): boolean {
    return isWithin(this.head.folder, this.folder);
  }

  /** Whether the workspace overrides this path of the repository. */
  covers(path: string): boolean {
    return isWithin(joinPath(this.head.folder, path), this.folder);
  }

  /** The reverse of `teamPathOf`. Undefined for a file that is not the workspace's. */
  workspacePathOf(name: string): string | undefined {
    const { repo, path = "" } = splitTeamPath(name) ?? {};
    if (repo !== this.head.name || !this.covers(path)) return undefined;
    return joinPath(this.head.folder, path).slice(this.folder === "" ? 0 : this.folder.length + 1);
  }

  /** What the team calls a path of the workspace. Undefined if it lies outside what was pushed. */
  teamPathOf(path: string): string | undefined {
    const [{ name, folder }, whole] = [this.head, joinPath(this.folder, path)];
    return isWithin(whole, folder)
      ? teamPath(name, folder === "" ? whole : whole.slice(folder.length + 1))
      : undefined;
  }
}
