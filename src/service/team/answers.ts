import { RepobriefError } from "../../core/errors.js";
import type { Warned } from "../../core/notice.js";
import { splitTeamPath } from "../../core/team-paths.js";
import { type FileText, readFile } from "../../queries/file.js";
import { readCheckout } from "../../team/checkout.js";
import { type GeneratedContext, generateContext } from "../calls/pack.js";
import { checkedQuery, type SearchReply, searchCode } from "../calls/search.js";
import type { RequestContext } from "../request-context.js";
import type { Parsed } from "../requests.js";
import { askTeam } from "./open.js";
import type { TeamCall } from "./query-context.js";

/**
 * The default number of candidates is enough for this many results or tokens. A larger request gets up to four times as
 * many.
 */
const USUAL = { results: 100, tokens: 48_000 };
const MAX_BREADTH = 4;

function breadthFor(share: number): number {
  return Math.min(MAX_BREADTH, Math.max(1, share));
}

export async function searchTeam(call: TeamCall, request: Parsed<"search">): Promise<SearchReply> {
  const asked = {
    ...request,
    task: checkedQuery(request),
    breadth: breadthFor((request.limit ?? 0) / USUAL.results),
  };
  try {
    return await askTeam(call, asked, async (context) => {
      const reply = await searchCode(context, request);
      return { ...reply, results: reply.results.map(withRepo), repos: context.repos };
    });
  } catch (error) {
    const reply = await searchCode(await fallBack(call, request, error), request);
    if (reply.results.length === 0) throw error;
    return { ...reply, index: "partial" };
  }
}

export async function packTeam(call: TeamCall, request: Parsed<"context">): Promise<GeneratedContext> {
  try {
    return await askTeam(
      call,
      { ...request, breadth: breadthFor((request.maxTokens ?? 0) / USUAL.tokens) },
      async (context) => {
        const { metadata, selectedFiles, ...reply } = await generateContext(context, request);
        return {
          ...reply,
          selectedFiles: selectedFiles.map(withRepo),
          metadata: { ...metadata, repos: context.repos },
        };
      },
    );
  } catch (error) {
    const { metadata, ...reply } = await generateContext(await fallBack(call, request, error), request);
    if (reply.selectedFiles.length === 0) throw error;
    return { ...reply, metadata: { ...metadata, index: "partial" } };
  }
}

export function readTeamFile(call: TeamCall, request: Parsed<"file">): Promise<FileText & Warned> {
  return askTeam(call, { ...request, files: [request.path], breadth: 1 }, async (context) => {
    const [{ corpus }, [path = ""]] = [await context.open(), context.packRequest({}).selection.targets];
    const file = await readFile(corpus, path, request.secrets ?? context.settings.output.secrets, call.run);
    return { ...file, ...context.unsaved, ...call.run.warned };
  });
}

function withRepo<T extends { path: string }>(item: T): T {
  return { ...item, ...splitTeamPath(item.path) };
}

/** Falls back to the workspace if the cluster is down and the request may be about the workspace. Otherwise rethrows the error. */
async function fallBack(
  { local, run }: TeamCall,
  request: Pick<Parsed<"context">, "repos" | "files" | "folders" | "choices">,
  error: unknown,
): Promise<RequestContext> {
  if (!local || !(error instanceof RepobriefError) || error.code !== "team_unreachable") throw error;
  const { repos = [], files = [], folders = [], choices = [] } = request;
  // There is no fallback outside git, where the folder could be anything, such as a whole home folder.
  const checkout = await readCheckout(local.root);
  const isNamed = repos.length === 0 || repos.some((name) => `/${checkout?.usualName}`.endsWith(`/${name}`));
  if (!checkout || !isNamed || [...files, ...folders, ...choices.map(({ path }) => path)].some(splitTeamPath))
    throw error;
  run.warn(`This answer is from the workspace alone. ${error.message} ${error.hint}`);
  return local;
}
