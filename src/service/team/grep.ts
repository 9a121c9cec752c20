import { sum } from "../../core/collections.js";
import { RepobriefError } from "../../core/errors.js";
import type { Remedy, Warned } from "../../core/notice.js";
import { type GrepResult, grepFiles } from "../../queries/grep/grep.js";
import type { RequiredLiterals } from "../../queries/grep/required-literals.js";
import { parseQuery } from "../../retrieve/query/query.js";
import { redactSecrets } from "../../secrets/secrets.js";
import { matchingHeads, readCheckout } from "../../team/checkout.js";
import { chooseRepos } from "../../team/choose-repos.js";
import { emptyIndex } from "../../team/errors.js";
import { listHeads } from "../../team/heads.js";
import { formatNumber, listSome } from "../../text/wording.js";
import { grepOptions, withMatcher } from "../calls/grep.js";
import type { Parsed } from "../requests.js";
import { askTeam } from "./open.js";
import type { SearchedRepo, TeamCall } from "./query-context.js";
import { teamOf } from "./upkeep.js";

/** A team index with no more text than this is read whole. */
const WHOLE_INDEX_BYTES = 128 * 1024 * 1024;

export type TeamGrepResult = GrepResult & Warned & { repos: SearchedRepo[] };

/**
 * Greps the team index. The cluster knows only whole words and cannot rule any file out, so each chosen file is fetched
 * and read.
 */
export function grepTeam(call: TeamCall, request: Parsed<"grep">): Promise<TeamGrepResult> {
  const { run } = call;
  return withMatcher(request, run, async (matcher) => {
    const required = await matcher.compile();
    const isNamed = [request.repos, request.files, request.folders].some((names) => names?.length);
    const { repos, isAll } = isNamed
      ? { repos: request.repos, isAll: true }
      : await reposToRead(call, required);
    return askTeam(call, { ...request, repos, breadth: 1 }, async (context) => {
      const [{ corpus }, { selection }] = [context, context.packRequest({})];
      const options = { ...grepOptions(request, context.settings), selection, matcher, required };
      const found = await grepFiles(corpus, { ...options, readAll: (files) => corpus.readOnce(files) }, run);
      const truncated = found.truncated || !isAll;
      return { ...found, truncated, repos: context.repos, ...context.unsaved, ...run.warned };
    });
  });
}

/** Chooses all repositories or, in a large index, the workspace's own and those that best match the pattern's words. */
async function reposToRead(
  { runtime, run, local }: TeamCall,
  required: RequiredLiterals,
): Promise<{ repos: string[]; isAll: boolean }> {
  const team = teamOf(runtime);
  const cluster = team.connect("reading", run);
  const layout = await team.layout(cluster);
  const heads = layout ? await listHeads(cluster) : [];
  if (!layout || heads.length === 0) throw emptyIndex();
  const names = heads.map(({ name }) => name);
  if (heads.length === 1 || sum(heads, ({ bytes }) => bytes) <= WHOLE_INDEX_BYTES)
    return { repos: names, isAll: true };

  const query = parseQuery(redactSecrets(required.flat().join(" ")));
  const filters = { targets: [], fileTypes: [], directories: [], chunkTypes: [] };
  const likeliest = await chooseRepos(
    cluster,
    layout,
    { query, ...filters, breadth: 1, meaning: async () => "off" },
    undefined,
  );
  const checkout = local && (await readCheckout(local.root));
  const own = checkout ? (await matchingHeads(cluster, checkout)).map(({ name }) => name) : [];
  const wanted = new Set([...own, ...likeliest]);
  const repos = names.filter((name) => wanted.has(name));
  const tooLarge = "The team index is too large to read whole";
  const remedy: Remedy = {
    action: "choose_repository",
    advice: "Name the repositories to read with --repo NAME.",
  };
  if (repos.length === 0)
    throw new RepobriefError(
      "invalid_request",
      `${tooLarge}, and no repository has the pattern's words.`,
      "",
      { remedy },
    );
  if (repos.length < names.length)
    run.warn({
      code: "partly_searched",
      message: `${tooLarge}, so only the likeliest of its ${formatNumber(names.length)} repositories were read: ${listSome(repos, 15)}.`,
      remedy,
    });
  return { repos, isAll: repos.length === names.length };
}
