import { isWithin, joinPath, toWorkspacePath } from "../core/paths.js";
import { sha256 } from "../core/sha256.js";
import { findTop } from "../workspace/git/git-folder.js";
import { readRemotes } from "../workspace/git/remotes.js";
import { tryGit } from "../workspace/git/run-git.js";
import type { Cluster } from "./cluster.js";
import { type Head, listHeads } from "./heads.js";

/** The facts that identify a workspace among the team's repositories. */
export interface Checkout {
  root: string;
  /** The workspace's path from the top of its repository. */
  folder: string;
  /** A hash of each remote's normalised address, with `origin` first. */
  origins: string[];
  /** The default name for a push, such as `acme/api`. */
  usualName?: string;
}

/** `https://token@host:443/acme/api.git` and `git@host:acme/api` both give `host` and `acme/api`. */
const CLONE_URL =
  /^(?:[a-z+]+:\/\/(?:.*@)?([^/:]+)(?::\d+)?\/|(?:[^/@]*@)?([^/:]{2,}):(?!\/\/)\/?)(.+?)(?:\.git)?\/*$/i;
const COMMITS_COMPARED = 1000;

/** Returns undefined if the workspace is not in a git repository. */
export async function readCheckout(root: string): Promise<Checkout | undefined> {
  const top = findTop(root);
  if (top === undefined) return undefined;
  const folder = toWorkspacePath(top, root) ?? "";
  const addresses = (await readRemotes(root))
    .sort((a, b) => Number(b.name === "origin") - Number(a.name === "origin"))
    .flatMap(({ url }) => {
      const [, host, sshHost, path] = CLONE_URL.exec(url) ?? [];
      return path ? { host: host ?? sshHost, path } : [];
    });
  return {
    root,
    folder,
    origins: addresses.map(({ host, path }) => sha256(`${host}/${path}`.toLowerCase())),
    usualName: addresses[0] && joinPath(addresses[0].path, folder),
  };
}

/**
 * Finds the pushed repositories that overlap the workspace, nearest commit first. A repository matches by a remote or,
 * if either side has no remote, by a commit in the workspace's history. A shared commit is not enough when the remotes
 * differ, since both may have started from one template.
 */
export async function matchingHeads(cluster: Cluster, { root, folder, origins }: Checkout): Promise<Head[]> {
  const { stdout } = await tryGit(root, ["rev-list", `--max-count=${COMMITS_COMPARED}`, "HEAD", "--"]);
  const commits = stdout.split("\n").filter(Boolean);
  const heads = await listHeads(cluster, {
    bool: { should: [{ terms: { origin: origins } }, { terms: { commit: commits } }] },
  });
  const distanceOf = ({ commit }: Head): number =>
    commits.includes(commit) ? commits.indexOf(commit) : commits.length;
  return heads
    .filter(({ origin }) => !origin || origins.length === 0 || origins.includes(origin))
    .filter((head) => isWithin(folder, head.folder) || isWithin(head.folder, folder))
    .sort((a, b) => distanceOf(a) - distanceOf(b));
}
