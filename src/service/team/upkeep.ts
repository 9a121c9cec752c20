import { required, sum } from "../../core/collections.js";
import { relativePath } from "../../core/current-folder.js";
import { RepobriefError } from "../../core/errors.js";
import { sourceOf } from "../../indexer/source.js";
import { asStated } from "../../indexer/stated-languages.js";
import { ModelError } from "../../models/model.js";
import { matchingHeads, readCheckout } from "../../team/checkout.js";
import { listHeads } from "../../team/heads.js";
import { remove } from "../../team/publish.js";
import { type Pushed, push } from "../../team/push.js";
import { TeamIndex } from "../../team/team-index.js";
import { loadModel, type Model } from "../../team/vectors.js";
import { formatNumber, plural } from "../../text/wording.js";
import { loadTokenizer } from "../../tokens/tokenizer.js";
import { runGit } from "../../workspace/git/run-git.js";
import type { RequestContext } from "../request-context.js";
import { type Parsed, parseRequest } from "../requests.js";
import type { Runtime } from "../runtime.js";
import type { TeamCall } from "./query-context.js";

export interface TeamRepo {
  name: string;
  commit: string;
  /** Both times are in milliseconds since the epoch. */
  committedAt: number;
  pushedAt: number;
  files: number;
  bytes: number;
  /** Absent if the repository has no vectors. */
  embedder?: string;
  /** Whether the workspace is a checkout of this repository. */
  isLocal: boolean;
}

export interface TeamList {
  /** The repositories, sorted by name. */
  repos: TeamRepo[];
  /** Whether the cluster can find files by meaning. Otherwise vectors only rescore the files that words find. */
  hasKnn: boolean;
  warnings: string[];
}

export interface PushResult extends Pushed {
  durationMs: number;
  warnings: string[];
}

const indexes = new WeakMap<Runtime, TeamIndex>();

export function teamOf(runtime: Runtime): TeamIndex {
  const team = indexes.get(runtime) ?? new TeamIndex(runtime.team, runtime.clock);
  indexes.set(runtime, team);
  return team;
}

export async function listTeam({ runtime, run, local }: TeamCall): Promise<TeamList> {
  const cluster = teamOf(runtime).connect("reading", run);
  const layout = await teamOf(runtime).layout(cluster);
  const checkout = layout && local && (await readCheckout(local.root));
  const own = new Set(checkout ? (await matchingHeads(cluster, checkout)).map(({ name }) => name) : []);
  const repos = (layout ? await listHeads(cluster) : []).map(
    ({ name, commit, committedAt, pushedAt, files, bytes, embedder }) => ({
      ...{ name, commit, committedAt, pushedAt, files, bytes, embedder },
      isLocal: own.has(name),
    }),
  );
  return { repos, hasKnn: layout?.hasKnn ?? false, warnings: run.warnings };
}

export async function removeFromTeam(
  { runtime, run }: TeamCall,
  { repo }: Parsed<"removal">,
): Promise<{ repo: string; files: number; warnings: string[] }> {
  const { files } = await remove(teamOf(runtime).connect("writing", run), repo, runtime.clock.now());
  return { repo, files, warnings: run.warnings };
}

export async function pushToTeam(context: RequestContext, request: Parsed<"push">): Promise<PushResult> {
  const { root, run, runtime, settings } = context;
  // A push cannot be taken back, so an ambiguous push is refused.
  if (run.currentFolder !== "")
    throw new RepobriefError(
      "invalid_request",
      "In a subfolder, a push could mean that folder or the whole repository.",
      `Add -C . to push the folder, or -C ${relativePath(run, "")} to push the repository.`,
    );
  const team = teamOf(runtime);
  // A workspace's settings may turn the ignore rules off for its user, but not for what the whole team reads.
  const { corpus, commit = "" } = await context.corpus({
    ref: request.ref ?? "HEAD",
    useGitignore: true,
    useAiIgnore: true,
    usePrivacyFiles: true,
  });
  const checkout = required(await readCheckout(root), "the commit's checkout");
  const { origins, folder, usualName } = checkout;
  const name = request.repo ?? parseRequest("push", { repo: usualName }).repo;
  if (name === undefined)
    throw new RepobriefError(
      "invalid_request",
      "The repository has no remote to be named after.",
      "Name it with --repo NAME.",
    );
  const seconds = await runGit(root, ["rev-list", "--no-walk", "--timestamp", commit, "--"]);
  const about = {
    name,
    commit,
    origin: origins[0],
    folder,
    committedAt: Number.parseInt(seconds, 10) * 1000,
    pushedAt: context.now(),
  };
  const [files, loaded] = [corpus.fileSet, await modelFor(context)];
  const model = loaded && { ...loaded, probe: await loaded.embedder.probe?.(run, false) };
  const pushed = await push(team.connect("writing", run), {
    ...{ about, checkout, files, model, pool: runtime.pool, force: request.force ?? false },
    sources: (await asStated(files.records, files, settings.parsing)).flatMap(
      (record) => sourceOf(record, settings.parsing.languages) ?? [],
    ),
    history: (await corpus.history()).changes,
    approve: async (texts) =>
      model?.embedder.kind === "remote" ? checkCost(context, model, texts) : undefined,
  });
  team.forgetLayout();
  return { ...pushed, durationMs: Math.round(performance.now() - context.startedAt), warnings: run.warnings };
}

async function modelFor({ resources: { embedding }, run }: RequestContext): Promise<Model | undefined> {
  try {
    return embedding && (await loadModel(embedding.choice, run));
  } catch (error) {
    if (!(error instanceof ModelError)) throw error;
    run.warn(
      `Files are sent without vectors, which the next push with the model adds. ${error.message} ${error.hint}`,
    );
    return undefined;
  }
}

/** A remote embedder costs money, so the tokens are counted first, and nothing is sent if they are over the cap. */
async function checkCost(
  { settings, run }: RequestContext,
  { name }: Model,
  batches: AsyncIterable<readonly string[]>,
): Promise<void> {
  const [{ count }, { maxTokens }] = [await loadTokenizer("o200k_base"), settings.embedding];
  let total = 0;
  for await (const texts of batches) total += sum(texts, (text) => count(text));
  if (total > maxTokens)
    throw new ModelError(
      `Embedding would send about ${plural(total, "token")} to ${name}, and the cap is ${formatNumber(maxTokens)}, so nothing was pushed.`,
      "Raise REPOBRIEF_EMBEDDER_MAX_TOKENS, or leave files out with .aiignore.",
    );
  if (total > 0) run.progress("sending", 0, total);
}
