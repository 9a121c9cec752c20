import { isWithin, joinPath, toWorkspacePath } from "../core/paths.js";
import { sha256 } from "../core/sha256.js";
import { findTop } from "../workspace/git/git-folder.js";
import { readRemotes } from "../workspace/git/remotes.js";
import { tryGit } from "../workspace/git/run-git.js";
import type { Cluster } from "./cluster.js";
import { type Head, listHeads } from "./heads.js";

/** What tells which of the team's repositories a workspace is. */
export interface Checkout {
  root: string;
  /** The workspace, from the top of its repository. */
  folder: string;
  /** For each remote, `origin` first, a hash that is the same however the address is spelt. */
  origins: string[];
  /** The default name for a push: `acme/api`. */
  usualName?: string;
}

/** `https://token@host:443/acme/api.git` and `git@host:acme/api` both give `host` and `acme/api`. */
const ADDRESS =
  /^(?:[a-z+]+:\/\/(?:.*@)?([^/:]+)(?::\d+)?\/|(?:[^/@]*@)?([^/:]{2,}):(?!\/\/)\/?)(.+?)(?:\.git)?\/*$/i;
const COMMITS_COMPARED = 1000;

/** Undefined outside git. */
export async function readCheckout(root: string): Promise<Checkout | undefined> {
  const top = findTop(root);
  if (top === undefined) return undefined;
  const folder = toWorkspacePath(top, root) ?? "";
  const addresses = (await readRemotes(root))
    .sort((a, b) => Number(b.name === "origin") - Number(a.name === "origin"))
    .flatMap(({ url }) => {
      const [, host, sshHost, path] = ADDRESS.exec(url) ?? [];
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
 * The pushed repositories that share files with the workspace. They have one of its remotes or, where either side has
 * none, a commit that leads to its own. Two with different remotes may only have started from one template.
 */
export async function headsOf(cluster: Cluster, { root, folder, origins }: Checkout): Promise<Head[]> {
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
