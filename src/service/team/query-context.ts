import { posix } from "node:path";
import { toTarget } from "../../config/real-path.js";
import type { Settings } from "../../config/settings-schema.js";
import { RepobriefError } from "../../core/errors.js";
import type { RelatedIssue } from "../../core/issue.js";
import type { Run } from "../../core/run.js";
import { splitTeamPath, teamPath } from "../../core/team-paths.js";
import type { LocalCorpus } from "../../indexer/local-corpus.js";
import type { ModelError } from "../../models/model.js";
import type { PackContextRequest } from "../../pack/pack-context.js";
import type { Mount } from "../../team/mount.js";
import type { TeamCorpus } from "../../team/team-corpus.js";
import type { Scoping } from "../corpora.js";
import { type Opened, packRequestOf, type QueryContext, selectionOf } from "../query-context.js";
import { logQuery } from "../query-log.js";
import type { RequestContext } from "../request-context.js";
import { rerankRefusal } from "../rerank-consent.js";
import type { Runtime } from "../runtime.js";

/** One call of the service that needs the team index. */
export interface TeamCall {
  runtime: Runtime;
  run: Run;
  /** Absent on a server that has no workspace. */
  local?: RequestContext;
}

export interface SearchedRepo {
  name: string;
  /** The commit that was pushed. */
  commit: string;
  /** Whether the workspace's files replaced the pushed files. */
  isLocal: boolean;
}

export interface OpenedTeam extends TeamCall {
  startedAt: number;
  settings: Settings;
  /** The user's selection settings. One workspace's settings would hide other repositories' files. */
  defaults: Settings["selection"];
  corpus: TeamCorpus;
  /** The workspace's corpus, if the workspace is one of the repositories. */
  own?: LocalCorpus;
  /** The request, with all paths converted to `REPO:/PATH`. */
  request: Scoping;
}

/** The context for a search or a pack of the team index. */
export class TeamQueryContext implements QueryContext {
  readonly root: string;
  readonly run: Run;
  readonly settings: Settings;
  readonly startedAt: number;

  constructor(private readonly opened: OpenedTeam) {
    ({ run: this.run, settings: this.settings, startedAt: this.startedAt } = opened);
    this.root = opened.local?.root ?? "";
  }

  get corpus(): TeamCorpus {
    return this.opened.corpus;
  }

  get repos(): SearchedRepo[] {
    const { heads, mounts } = this.opened.corpus.snapshot;
    return heads.map(({ name, commit }) => ({
      name,
      commit,
      isLocal: mounts.some(({ head }) => head.name === name),
    }));
  }

  get unsaved(): QueryContext["unsaved"] {
    const { local, corpus } = this.opened;
    const paths =
      local?.unsaved.unsavedFiles?.flatMap((path) => mounted(corpus.snapshot.mounts, path) ?? []) ?? [];
    return paths.length > 0 ? { unsavedFiles: paths } : {};
  }

  now(): number {
    return this.opened.runtime.clock.now();
  }

  async open(): Promise<Opened> {
    const { corpus, own, local } = this.opened;
    return {
      corpus,
      commit: async () => undefined,
      // Only candidates are ever linked, so a partial graph does not mean that the index is behind.
      async conclude(query): Promise<"complete" | "partial"> {
        if (query && local) logQuery(local.resources, query, undefined);
        return own ? own.conclude() : "complete";
      },
    };
  }

  packRequest({ task }: Scoping): PackContextRequest {
    const { settings, run, runtime, defaults, local, corpus } = this.opened;
    const request = { ...this.opened.request, task };
    const selection = selectionOf(request, {
      targets: request.files ?? [],
      choices: request.choices ?? [],
      defaults,
    });
    const refusalOf = (paths: readonly string[]): ModelError | undefined => {
      const own = paths.flatMap((path) =>
        corpus.snapshot.mounts.flatMap((mount) => mount.workspacePathOf(path) ?? []),
      );
      return local && own.length > 0 ? rerankRefusal(local.resources, settings, request, own) : undefined;
    };
    return packRequestOf(
      request,
      { selection, openFiles: request.openFiles ?? [], have: request.have },
      { settings, run, models: runtime.models, refusalOf },
    );
  }

  folderNamed(path: string): string {
    return normalisePath(path);
  }

  issuesLike(query: string): RelatedIssue[] {
    return this.opened.own ? (this.opened.local?.issuesLike(query) ?? []) : [];
  }
}

/** Removes `./` and a trailing slash. */
export function normalisePath(path: string): string {
  return posix.normalize(path).replace(/\/$/, "").replace(/^\.$/, "");
}

export function mounted(mounts: readonly Mount[], path: string): string | undefined {
  return mounts.map((mount) => mount.teamPathOf(path)).find(Boolean);
}

/**
 * Converts a path to `REPO:/PATH`. A path without a repository belongs to the workspace, or else to the only repository
 * in the request.
 */
export function toTeamPath(
  path: string,
  { root, mounts, repos }: { root?: string; mounts: readonly Mount[]; repos: readonly string[] },
): string {
  if (splitTeamPath(path)) return normalisePath(path);
  const own = root !== undefined && mounts.length > 0 ? mounted(mounts, toTarget(root, path)) : undefined;
  if (own) return own;
  if (repos.length === 1) return teamPath(repos[0] as string, normalisePath(path));
  throw new RepobriefError(
    "invalid_request",
    `${path || "."} does not say which repository it is in.`,
    `Write it as NAME:/${path}.`,
  );
}
