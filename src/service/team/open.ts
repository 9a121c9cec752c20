import { loadSettings } from "../../config/settings.js";
import { DamagedIndexError } from "../../core/blocks.js";
import { RepobriefError } from "../../core/errors.js";
import { ownPath, splitTeamPath } from "../../core/team-paths.js";
import { splitPart } from "../../pack/select/parts.js";
import { parseQuery } from "../../retrieve/query/query.js";
import { redactSecrets } from "../../secrets/secrets.js";
import { matchingHeads, readCheckout } from "../../team/checkout.js";
import { chooseRepos, MAX_REPOS } from "../../team/choose-repos.js";
import type { Cluster } from "../../team/cluster.js";
import { emptyIndex, unknownRepository } from "../../team/errors.js";
import { type Head, readHeads, withStableHeads } from "../../team/heads.js";
import { Mount } from "../../team/mount.js";
import type { Question } from "../../team/question.js";
import { TeamSnapshot } from "../../team/snapshot.js";
import { TeamCorpus } from "../../team/team-corpus.js";
import { choicesOf, lastOfEachPath } from "../choices.js";
import type { Scoping } from "../corpora.js";
import { cleanTask, type Parsed } from "../requests.js";
import { meaningOf } from "./meaning.js";
import {
  mounted,
  normalisePath,
  type OpenedTeam,
  type TeamCall,
  TeamQueryContext,
  toTeamPath,
} from "./query-context.js";
import { teamOf } from "./upkeep.js";

export interface TeamRequest extends Scoping, Pick<Parsed<"search">, "filters"> {
  /** Multiplies the number of candidates that the cluster returns. */
  breadth: number;
}

/**
 * Opens the repositories that a request reads, and runs `answer` on them. The request restarts if a repository is
 * pushed meanwhile.
 */
export async function askTeam<T>(
  call: TeamCall,
  request: TeamRequest,
  answer: (context: TeamQueryContext) => Promise<T>,
): Promise<T> {
  try {
    return await askOnce(call, request, answer);
  } catch (error) {
    // A workspace's request restarts by itself. Without a workspace only the model can be damaged, and the next load
    // repairs it.
    if (call.local || !(error instanceof DamagedIndexError)) throw error;
    return askOnce(call, request, answer);
  }
}

async function askOnce<T>(
  call: TeamCall,
  request: TeamRequest,
  answer: (context: TeamQueryContext) => Promise<T>,
): Promise<T> {
  const { runtime, run, local } = call;
  const [startedAt, team] = [performance.now(), teamOf(runtime)];
  const user = loadSettings(undefined, runtime.settingsFile, (message) => run.warn(message));
  const [settings, cluster] = [local?.settings ?? user, team.connect("reading", run)];
  const layout = await team.layout(cluster);
  if (!layout) throw emptyIndex();
  const query = parseQuery(redactSecrets(cleanTask(request.task ?? "")));
  const meaning = meaningOf(call, settings, query, request.retrievers?.includes("semantic") ?? true);
  const { fileTypes = [], directories = [], chunkTypes = request.chunkTypes ?? [] } = request.filters ?? {};
  const repos = [...new Set(request.repos)];

  return withStableHeads(cluster, async () => {
    const { own, mounts } = await mountWorkspace(call, cluster, request);
    const asked = inTeamPaths(call, request, mounts);
    const named = [
      ...(asked.files ?? []),
      ...(asked.choices ?? []).flatMap(({ path, mode }) => (mode === "full" || mode === "map" ? path : [])),
    ];
    const targets = [...named, ...(asked.openFiles ?? [])].flatMap((path) => [
      path,
      ...splitPart(path).map((part) => part.path),
    ]);
    const question: Question = {
      query,
      meaning,
      targets,
      fileTypes,
      chunkTypes,
      breadth: request.breadth,
      directories: directories.map(normalisePath),
    };

    const pointedAt = [...named, ...directories].flatMap((path) => splitTeamPath(path)?.repo ?? []);
    const isFew = repos.length > 0 && (repos.length <= MAX_REPOS || query.text === "");
    const likeliest =
      isFew || query.text === ""
        ? []
        : await chooseRepos(cluster, layout, question, repos.length > 0 ? repos : undefined);
    const wanted = [
      ...pointedAt,
      ...likeliest,
      ...(isFew ? repos : []),
      ...(query.text === "" ? [] : mounts.map(({ head }) => head.name)),
    ];
    if (query.text === "" && wanted.length === 0) throw nothingAsked();
    const heads = await headsNamed(cluster, wanted, [...repos, ...pointedAt]);
    const used = mounts.filter(({ head }) => heads.some(({ name }) => name === head.name));
    const memory = runtime.memoryFor(settings.cache);
    const snapshot = await TeamSnapshot.take(cluster, memory, heads, used);
    const corpus = new TeamCorpus(snapshot, { layout, question }, { memory, clock: runtime.clock });
    return answer(
      new TeamQueryContext({
        ...call,
        startedAt,
        settings,
        defaults: user.selection,
        corpus,
        own,
        request: asked,
      }),
    );
  });
}

async function mountWorkspace(
  { local }: TeamCall,
  cluster: Cluster,
  request: Scoping,
): Promise<Pick<OpenedTeam, "own"> & { mounts: Mount[] }> {
  const checkout = local && (await readCheckout(local.root));
  const { repos = [] } = request;
  const heads = checkout
    ? (await matchingHeads(cluster, checkout)).filter(
        ({ name }) => repos.length === 0 || repos.includes(name),
      )
    : [];
  if (!local || !checkout || heads.length === 0) {
    if (request.ref !== undefined)
      cluster.run.warn("A revision holds only for the workspace, which is not among these repositories.");
    return { mounts: [] };
  }
  const { corpus } = await local.corpus(request);
  // Only the nearest push of each folder is mounted, since the others are of other branches.
  const nearest = heads.filter(({ folder }, at) => heads.findIndex((head) => head.folder === folder) === at);
  return { own: corpus, mounts: nearest.map((head) => new Mount(head, checkout.folder, corpus)) };
}

function inTeamPaths({ local }: TeamCall, request: Scoping, mounts: readonly Mount[]): Scoping {
  if (request.selection !== undefined && !local)
    throw new RepobriefError(
      "selection_not_found",
      "A server without a workspace has no saved selections.",
      "Send the choices themselves.",
    );
  const pathOf = (path: string): string =>
    toTeamPath(path, { root: local?.root, mounts, repos: request.repos ?? [] });
  const saved = local ? choicesOf(local.resources.store, { selection: request.selection }) : [];
  const choices = [...saved, ...(request.choices ?? [])].map((choice) => ({
    ...choice,
    path: pathOf(choice.path),
  }));
  const open = local?.openFiles(request) ?? request.openFiles ?? [];
  return {
    ...request,
    files: [...(request.files ?? []), ...(request.folders ?? [])].map(pathOf),
    choices: lastOfEachPath(choices),
    have: request.have?.map(pathOf),
    openFiles: open.map((path) => (ownPath(path) === path && mounted(mounts, path)) || path),
  };
}

/**
 * Reads the heads. A missing repository in `needed` is an error. Any other was found through stale documents, and is
 * dropped.
 */
async function headsNamed(
  cluster: Cluster,
  wanted: readonly string[],
  needed: readonly string[],
): Promise<Head[]> {
  const seen = await readHeads(cluster, [...new Set([...wanted, ...needed])]);
  const headOf = (name: string): Head | undefined =>
    seen.get(name)?.head.isRemoved ? undefined : seen.get(name)?.head;
  const missing = needed.find((name) => !headOf(name));
  if (missing !== undefined) throw await unknownRepository(cluster, missing);
  return [...new Set(wanted)].flatMap((name) => headOf(name) ?? []);
}

function nothingAsked(): RepobriefError {
  const advice = "Give a task, a repository with --repo NAME, or files as NAME:/PATH.";
  return new RepobriefError("invalid_request", "The whole team index is too much to pack.", "", {
    remedy: { action: "choose_repository", advice },
  });
}
