import type { RequestContext, WithWarnings } from "./request-context.js";
import type { Parsed, RequestKind } from "./requests.js";
import type { TeamCall } from "./team/query-context.js";

type LocalCall<Request, Result> = (context: RequestContext, request: Request) => Promise<Result>;

/** How one kind of request is answered. Its code is loaded on first use, because a command needs only one kind. */
export interface Handler<Request, Result> {
  local(): Promise<LocalCall<Request, Result>>;
  /** Set for the kinds that the team index can answer too. */
  team?(): Promise<(call: TeamCall, request: Request) => Promise<Result>>;
}

/** Adds the warnings to a call's result. Packs, searches and pushes do without this, since they report their own. */
function warned<Request, Result>(call: LocalCall<Request, Result>): LocalCall<Request, WithWarnings<Result>> {
  return async (context, request) => context.withWarnings(await call(context, request));
}

export const HANDLERS = {
  context: {
    local: async () => (await import("./calls/pack.js")).generateContext,
    team: async () => (await import("./team/answers.js")).packTeam,
  },
  search: {
    local: async () => (await import("./calls/search.js")).searchCode,
    team: async () => (await import("./team/answers.js")).searchTeam,
  },
  grep: {
    local: async () => warned((await import("./calls/grep.js")).grep),
    team: async () => (await import("./team/grep.js")).grepTeam,
  },
  show: {
    local: async () => warned((await import("./calls/show.js")).show),
    team: async () => (await import("./team/show.js")).showTeam,
  },
  file: {
    local: async () => warned((await import("./calls/browse.js")).getFile),
    team: async () => (await import("./team/answers.js")).readTeamFile,
  },
  implement: { local: async () => (await import("./calls/briefs.js")).buildImplement },
  review: { local: async () => (await import("./calls/briefs.js")).buildReview },
  fix: { local: async () => (await import("./calls/briefs.js")).buildFix },
  issue: { local: async () => (await import("./calls/briefs.js")).buildIssue },
  issues: { local: async () => warned((await import("../issues/sync.js")).manageIssues) },
  refs: { local: async () => warned((await import("./calls/refs.js")).getReferences) },
  trace: { local: async () => warned((await import("./calls/trace.js")).traceCalls) },
  changes: { local: async () => warned((await import("./calls/changes.js")).getChanges) },
  fileMap: { local: async () => warned((await import("./calls/maps.js")).getFileMap) },
  codeMap: { local: async () => warned((await import("./calls/maps.js")).getCodeMap) },
  path: { local: async () => warned((await import("./calls/maps.js")).explainPath) },
  folder: { local: async () => warned((await import("./calls/browse.js")).getFolder) },
  followChoices: { local: async () => warned((await import("./calls/selections.js")).followChoices) },
  saveSelection: { local: async () => warned((await import("./calls/selections.js")).saveSelection) },
  deleteSelection: { local: async () => warned((await import("./calls/selections.js")).deleteSelection) },
  workingSet: { local: async () => warned((await import("./calls/editor.js")).setWorkingSet) },
  index: { local: async () => warned((await import("./calls/indexing.js")).updateIndex) },
  invalidate: { local: async () => warned((await import("./calls/indexing.js")).invalidate) },
  clear: { local: async () => warned((await import("./calls/indexing.js")).clear) },
  queries: { local: async () => warned((await import("./calls/status.js")).getQueries) },
} satisfies { [Kind in RequestKind]?: Handler<Parsed<Kind>, unknown> };

export type HandledKind = keyof typeof HANDLERS;
export type ResultOf<Kind extends HandledKind> = Awaited<
  ReturnType<Awaited<ReturnType<(typeof HANDLERS)[Kind]["local"]>>>
>;
