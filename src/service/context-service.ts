import { EventEmitter } from "node:events";
import { resolve } from "node:path";
import type { FixDetails } from "../briefs/fix/fix.js";
import type { ImplementDetails, IssueDetails } from "../briefs/implement.js";
import type { ReviewDetails } from "../briefs/review/review.js";
import { dataFolderFor, defaultHome, defaultUserSettingsFile } from "../config/places.js";
import { currentFolderOf } from "../config/real-path.js";
import { type InitResult, writeStarterFiles } from "../config/starter-files.js";
import { systemClock } from "../core/clock.js";
import { required } from "../core/collections.js";
import type { FromFolder } from "../core/current-folder.js";
import { RepobriefError } from "../core/errors.js";
import type { PathVerdict } from "../core/files.js";
import type { Warned } from "../core/notice.js";
import type { CallOptions } from "../core/run.js";
import type { IssuesReply } from "../issues/sync.js";
import type { FileText } from "../queries/file.js";
import type { Listing } from "../queries/folder.js";
import type { GrepResult } from "../queries/grep/grep.js";
import type { RenderedCodeMap } from "../queries/map.js";
import type { References } from "../queries/refs/refs.js";
import type { Shown } from "../queries/show/show.js";
import type { Trace } from "../queries/trace/trace.js";
import type { RenderedFileMap } from "../queries/tree.js";
import type { SetupResult } from "../setup/setup.js";
import { attempt } from "./attempts.js";
import type { BuiltContext } from "./briefs.js";
import type { Changes } from "./changes.js";
import type { GeneratedContext } from "./context.js";
import { type EditorReply, setWorkingSet } from "./editor.js";
import type { ServiceEvents, ServiceOptions } from "./options.js";
import { progressOf, type WorkUnderWay } from "./progress.js";
import { getQueries, type QueryLog } from "./query-log.js";
import type { RequestContext } from "./request-context.js";
import { type Parsed, parseRequest, type Request, type RequestKind } from "./requests.js";
import { resolveWorkspace } from "./roots.js";
import { Runtime } from "./runtime.js";
import { Background } from "./scheduling/background.js";
import { finishIndex } from "./scheduling/finish-index.js";
import { Jobs } from "./scheduling/jobs.js";
import { Scheduler } from "./scheduling/scheduler.js";
import type { SearchReply } from "./search.js";
import {
  deleteSelection,
  type FollowedChoices,
  followChoices,
  getSelections,
  type Selections,
  saveSelection,
} from "./selections.js";
import type { SearchedRepo, TeamCall } from "./team/query-context.js";
import type { PushResult, TeamList } from "./team/upkeep.js";
import {
  clear,
  getMetrics,
  getStatus,
  type IndexResult,
  type Invalidated,
  invalidate,
  type Metrics,
  type Status,
  updateIndex,
} from "./upkeep.js";

type TeamCalls = typeof import("./team/calls.js");
type Reply<T> = Promise<T & Warned & { unsavedFiles?: string[] }>;

const runtimes = new WeakMap<ContextService, Runtime>();

/** For the resident process, which schedules more than the public calls can. */
export function runtimeOf(service: ContextService): Runtime {
  return required(runtimes.get(service), "a service's runtime");
}

/**
 * The one entry to repobrief. Each call looks at the files as they are at that moment.
 * A call's code is loaded when it is first made, since a command makes only one.
 */
export class ContextService extends EventEmitter<ServiceEvents> {
  /** As absolute paths. */
  readonly roots: readonly string[];
  readonly #keepers: Scheduler;
  readonly #runtime: Runtime;
  readonly #jobs = new Jobs();
  #isClosed = false;

  constructor({
    roots = ["."],
    home,
    settingsFile,
    clock = systemClock,
    background = "service",
    watch = true,
    team,
  }: ServiceOptions = {}) {
    super();
    this.roots = roots.map((root) => resolve(root));
    const settings = resolve(settingsFile ?? defaultUserSettingsFile());
    const named = home === undefined ? undefined : resolve(home);
    this.#runtime = new Runtime(named ?? defaultHome(), settings, clock, team, dataFolderFor(named));
    const runtime = this.#runtime;
    runtimes.set(this, runtime);
    const worker = new Background(background, runtime, (root) =>
      this.#isClosed
        ? Promise.resolve()
        : this.#jobs.inBackground(undefined, (run) => finishIndex({ root, run, runtime })),
    );
    runtime.warn = (workspace, message): void => void this.emit("warning", { workspace, message });
    runtime.defer = async (root) => !this.#isClosed && worker.start(root);
    runtime.scheduler = this.#keepers = new Scheduler(
      {
        runtime,
        track: (signal, work) => this.#jobs.inBackground(signal, work),
        isBusy: () => this.#jobs.isBusy,
        hasListeners: () => this.listenerCount("context-updated") > 0,
        announce: (update) => this.emit("context-updated", update),
        warn: (warning) => this.emit("warning", warning),
        onRest: () => this.emit("idle"),
      },
      watch,
    );
  }

  /** The workspaces that it holds in memory now, and the heap of the thread that it runs in. */
  async getUsage(): Promise<{ workspaces: string[]; heapBytes: number }> {
    return {
      workspaces: [...this.#runtime.openWorkspaces.keys()],
      heapBytes: process.getBuiltinModule("node:v8").getHeapStatistics().used_heap_size,
    };
  }

  /** The code for a task, or the named files, within a token budget. */
  async generateContext(
    workspace: string,
    request: Request<"context"> = {},
    options?: CallOptions,
  ): Promise<GeneratedContext> {
    const parsed = await this.#parse("context", request, workspace, options);
    if (this.#isForTeam(parsed))
      return this.#team(workspace, options, (team, call) => team.packTeam(call, parsed));
    return this.#run(workspace, options, async (context) =>
      (await import("./context.js")).generateContext(context, parsed),
    );
  }

  /** The chunks that best answer a query, best first. */
  async search(workspace: string, request: Request<"search">, options?: CallOptions): Promise<SearchReply> {
    const parsed = await this.#parse("search", request, workspace, options);
    const reply = await (this.#isForTeam(parsed)
      ? this.#team(workspace, options, (team, call) => team.searchTeam(call, parsed))
      : this.#run(workspace, options, async (context) =>
          (await import("./search.js")).searchCode(context, parsed),
        ));
    if (parsed.textBudget === undefined) return reply;
    const { withListing, listResults } = await import("./listing.js");
    return withListing(reply, listResults(reply), parsed, this.#runtime.settingsFile);
  }

  /** A task, with its code, the project's conventions and the last commits. */
  async buildImplementation(
    workspace: string,
    request: Request<"implement">,
    options?: CallOptions,
  ): Promise<BuiltContext<ImplementDetails>> {
    const parsed = await this.#parse("implement", request, workspace, options);
    return this.#run(workspace, options, async (context) =>
      (await import("./briefs.js")).buildImplement(context, parsed),
    );
  }

  /** A change, with the code around it, its callers, its tests and what it may have forgotten. */
  async buildReview(
    workspace: string,
    request: Request<"review"> = {},
    options?: CallOptions,
  ): Promise<BuiltContext<ReviewDetails>> {
    const parsed = await this.#parse("review", request, workspace, options);
    return this.#run(workspace, options, async (context) =>
      (await import("./briefs.js")).buildReview(context, parsed),
    );
  }

  /** The errors in a tool's output, with their source and the definitions that they name. */
  async buildFix(
    workspace: string,
    request: Request<"fix">,
    options?: CallOptions,
  ): Promise<BuiltContext<FixDetails>> {
    const parsed = await this.#parse("fix", request, workspace, options);
    return this.#run(workspace, options, async (context) =>
      (await import("./briefs.js")).buildFix(context, parsed),
    );
  }

  /** An issue, with its code. */
  async buildIssue(
    workspace: string,
    request: Request<"issue">,
    options?: CallOptions,
  ): Promise<BuiltContext<IssueDetails>> {
    const parsed = await this.#parse("issue", request, workspace, options);
    return this.#run(workspace, options, async (context) =>
      (await import("./briefs.js")).buildIssue(context, parsed),
    );
  }

  /** Syncs, imports, counts or erases the issues that a search also looks through. */
  async manageIssues(
    workspace: string,
    request: Request<"issues"> = {},
    options?: CallOptions,
  ): Reply<IssuesReply> {
    const parsed = await this.#parse("issues", request, workspace, options);
    return this.#reply(workspace, options, async (context) =>
      (await import("../issues/sync.js")).manageIssues(context, parsed),
    );
  }

  async getFileMap(
    workspace: string,
    request: Request<"fileMap"> = {},
    options?: CallOptions,
  ): Reply<RenderedFileMap> {
    const parsed = await this.#parse("fileMap", request, workspace, options);
    return this.#reply(workspace, options, async (context) =>
      (await import("./context.js")).getFileMap(context, parsed),
    );
  }

  async getCodeMap(
    workspace: string,
    request: Request<"codeMap"> = {},
    options?: CallOptions,
  ): Reply<RenderedCodeMap> {
    const parsed = await this.#parse("codeMap", request, workspace, options);
    return this.#reply(workspace, options, async (context) =>
      (await import("./context.js")).getCodeMap(context, parsed),
    );
  }

  /** One level of the tree with its tokens, or the files whose paths have some words. */
  async getFolder(workspace: string, request: Request<"folder"> = {}, options?: CallOptions): Reply<Listing> {
    const parsed = await this.#parse("folder", request, workspace, options);
    return this.#reply(workspace, options, async (context) =>
      (await import("./browse.js")).getFolder(context, parsed),
    );
  }

  /** One file's text and symbols. */
  async getFile(workspace: string, request: Request<"file">, options?: CallOptions): Reply<FileText> {
    const parsed = await this.#parse("file", request, workspace, options);
    if (this.#isForTeam(parsed))
      return this.#team(workspace, options, (team, call) => team.readTeamFile(call, parsed));
    return this.#reply(workspace, options, async (context) =>
      (await import("./browse.js")).getFile(context, parsed),
    );
  }

  async getSelections(workspace: string, options?: CallOptions): Reply<Selections> {
    return this.#reply(workspace, options, async (context) => getSelections(context));
  }

  /** Where the code of each choice is now. A range of lines comes back with an anchor, by which it follows its code. */
  async followChoices(
    workspace: string,
    request: Request<"followChoices">,
    options?: CallOptions,
  ): Reply<FollowedChoices> {
    const parsed = await this.#parse("followChoices", request, workspace, options);
    return this.#reply(workspace, options, (context) => followChoices(context, parsed));
  }

  /** Keeps choices under a name, for a pack's `selection`. It replaces any that has the name. */
  async saveSelection(
    workspace: string,
    request: Request<"saveSelection">,
    options?: CallOptions,
  ): Reply<Selections> {
    const parsed = await this.#parse("saveSelection", request, workspace, options);
    return this.#reply(workspace, options, (context) => saveSelection(context, parsed));
  }

  async deleteSelection(
    workspace: string,
    request: Request<"deleteSelection">,
    options?: CallOptions,
  ): Reply<Selections> {
    const parsed = await this.#parse("deleteSelection", request, workspace, options);
    return this.#reply(workspace, options, (context) => deleteSelection(context, parsed));
  }

  /** Where a symbol or a file is defined, and who uses it or what it uses. */
  async getReferences(workspace: string, request: Request<"refs">, options?: CallOptions): Reply<References> {
    const parsed = await this.#parse("refs", request, workspace, options);
    return this.#reply(workspace, options, async (context) =>
      (await import("./refs.js")).getReferences(context, parsed),
    );
  }

  /** Each target's numbered source, with its callers, callees, implementations and tests. */
  async show(workspace: string, request: Request<"show">, options?: CallOptions): Reply<Shown> {
    const parsed = await this.#parse("show", request, workspace, options);
    if (this.#isForTeam(parsed))
      return this.#team(workspace, options, (team, call) => team.showTeam(call, parsed));
    return this.#reply(workspace, options, async (context) =>
      (await import("./show.js")).show(context, parsed),
    );
  }

  /** The chain of calls from one symbol or route to another or, without `to`, the tree of what it reaches. */
  async trace(workspace: string, request: Request<"trace">, options?: CallOptions): Reply<Trace> {
    const parsed = await this.#parse("trace", request, workspace, options);
    return this.#reply(workspace, options, async (context) =>
      (await import("./trace.js")).traceCalls(context, parsed),
    );
  }

  /** Every line that holds a text, or matches a regular expression. */
  async grep(
    workspace: string,
    request: Request<"grep">,
    options?: CallOptions,
  ): Reply<GrepResult & { repos?: SearchedRepo[]; text?: string }> {
    const parsed = await this.#parse("grep", request, workspace, options);
    const reply = await (this.#isForTeam(parsed)
      ? this.#team(workspace, options, (team, call) => team.grepTeam(call, parsed))
      : this.#reply(workspace, options, async (context) =>
          (await import("./grep.js")).grep(context, parsed),
        ));
    if (parsed.textBudget === undefined) return reply;
    const { withListing, listMatches } = await import("./listing.js");
    return withListing(reply, listMatches(reply), parsed, this.#runtime.settingsFile);
  }

  /** Whether a path is part of the workspace, and which rule decides that. */
  async explainPath(workspace: string, request: Request<"path">, options?: CallOptions): Reply<PathVerdict> {
    const parsed = await this.#parse("path", request, workspace, options);
    return this.#reply(workspace, options, async (context) =>
      (await import("./context.js")).explainPath(context, parsed),
    );
  }

  /** The files and symbols that differ between two commits, or between one and the working tree. */
  async getChanges(workspace: string, request: Request<"changes">, options?: CallOptions): Reply<Changes> {
    const parsed = await this.#parse("changes", request, workspace, options);
    return this.#reply(workspace, options, async (context) =>
      (await import("./changes.js")).getChanges(context, parsed),
    );
  }

  /** Brings the index up to date now. No other call needs this to have been done. */
  async index(workspace: string, request: Request<"index"> = {}, options?: CallOptions): Reply<IndexResult> {
    const parsed = await this.#parse("index", request, workspace, options);
    return this.#reply(workspace, options, (context) => updateIndex(context, parsed));
  }

  async getStatus(workspace: string, options?: CallOptions): Reply<Status> {
    return this.#reply(workspace, options, (context) =>
      getStatus(context, this.#keepers.isIndexing(context.root)),
    );
  }

  /** What is being done for the workspace. It touches no file and keeps nothing awake, so it can be asked often. */
  async getProgress(workspace: string): Promise<WorkUnderWay> {
    const root = this.#resolve(workspace);
    return { isIndexing: this.#keepers.isIndexing(root), steps: progressOf(root, this.#runtime.runs) };
  }

  /** Totals for the workspace, which outlast the process and `clear`. */
  async getMetrics(workspace: string): Promise<Metrics> {
    const root = this.#resolve(workspace);
    // A monitor asks all day, which must not keep an idle workspace open.
    this.#keepers.keep(root);
    return this.#jobs.request({}, (run) => attempt({ root, run, runtime: this.#runtime }, getMetrics));
  }

  /** The workspace's latest searches and tasks. */
  async getQueries(
    workspace: string,
    request: Request<"queries"> = {},
    options?: CallOptions,
  ): Reply<QueryLog> {
    const parsed = await this.#parse("queries", request, workspace, options);
    return this.#reply(workspace, options, async (context) => {
      await context.earlierWrites();
      return getQueries(context.resources.store, parsed);
    });
  }

  /**
   * Drops the workspace's index and, with `all`, the cache that all workspaces share.
   * `queries` erases its query log, and by itself nothing else.
   */
  async clear(
    workspace: string,
    request: Request<"clear"> = {},
    options?: CallOptions,
  ): Reply<{ workspace: string }> {
    const parsed = await this.#parse("clear", request, workspace, options);
    return this.#reply(workspace, options, (context) => clear(context, parsed, this.#runtime));
  }

  /** Reads files and folders again, or all of them. No call needs this unless a change has left no trace. */
  async invalidate(
    workspace: string,
    request: Request<"invalidate"> = {},
    options?: CallOptions,
  ): Reply<Invalidated> {
    const parsed = await this.#parse("invalidate", request, workspace, options);
    return this.#reply(workspace, options, (context) => invalidate(context, parsed));
  }

  /** Tells later requests what an editor has open, where its cursor is, and what it has yet to save. */
  async setWorkingSet(
    workspace: string,
    request: Request<"workingSet">,
    options?: CallOptions,
  ): Reply<EditorReply> {
    const parsed = await this.#parse("workingSet", request, workspace, options);
    return this.#reply(workspace, options, (context) => setWorkingSet(context, parsed, this.#runtime));
  }

  /**
   * Indexes the workspace and its changes in the background, and keeps it open, until the function that it gives
   * is called. Every change after it has resolved is told of by `context-updated`.
   */
  async watch(workspace: string, options?: CallOptions): Promise<() => void> {
    const root = this.#resolve(workspace);
    await this.#run(root, { ...options, cwd: undefined }, (context) => context.workingTree());
    return this.#keepers.pin(this.#resolve(root));
  }

  /** Whether the address of a team index is set. */
  async hasTeam(): Promise<boolean> {
    return (await import("../team/settings.js")).hasTeam(this.#runtime.team);
  }

  /** The repositories of the team index. */
  async getTeam(workspace: string, options?: CallOptions): Promise<TeamList> {
    return this.#team(workspace, options, (team, call) => team.listTeam(call));
  }

  /** Sends a commit to the team index, where it takes the place of the repository's last. */
  async pushToTeam(
    workspace: string,
    request: Request<"push"> = {},
    options?: CallOptions,
  ): Promise<PushResult> {
    const [parsed, team] = [parseRequest("push", request), await import("./team/calls.js")];
    return this.#run(workspace, options, (context) => team.pushToTeam(context, this.#runtime, parsed));
  }

  async removeFromTeam(
    request: Request<"removal">,
    options?: CallOptions,
  ): Reply<{ repo: string; files: number }> {
    const parsed = parseRequest("removal", request);
    return this.#team(undefined, options, (team, call) => team.removeFromTeam(call, parsed));
  }

  /** Writes starter settings and an `.aiignore`, where the workspace has none. */
  async init(workspace: string, options?: CallOptions): Promise<InitResult> {
    const root = this.#resolve(workspace);
    const currentFolder = currentFolderOf(root, options?.cwd);
    return replyFrom({ currentFolder }, await writeStarterFiles(root));
  }

  /** Registers the MCP server with coding agents, or takes that back. */
  async setup(workspace: string, request: Request<"setup"> = {}): Promise<SetupResult> {
    const [root, parsed] = [this.#resolve(workspace), parseRequest("setup", request)];
    return (await import("../setup/setup.js")).setUp(root, parsed, this.#runtime.dataFolder);
  }

  /** Aborts the requests in flight, and ends the service's threads. */
  async close(): Promise<void> {
    this.#isClosed = true;
    this.#keepers.stop();
    this.emit("close");
    await this.#jobs.abortAll(closedError());
    await this.#runtime.close();
  }

  #reply<T>(
    workspace: string,
    options: CallOptions | undefined,
    action: (context: RequestContext) => Promise<T>,
  ): Reply<T> {
    return this.#run(workspace, options, async (context) => ({
      ...(await action(context)),
      ...context.unsaved,
      ...context.run.warned,
    }));
  }

  async #run<T>(
    workspace: string,
    options: CallOptions | undefined,
    action: (context: RequestContext) => Promise<T>,
  ): Promise<T> {
    const root = this.#resolve(workspace);
    const currentFolder = currentFolderOf(root, options?.cwd);
    this.#keepers.use(root);
    return this.#jobs.request(options, async (run) => {
      run.currentFolder = currentFolder;
      return replyFrom(run, await attempt({ root, run, runtime: this.#runtime }, action));
    });
  }

  /** Checks a request, and makes its paths start at the root. */
  async #parse<Kind extends RequestKind>(
    kind: Kind,
    request: unknown,
    workspace: string,
    { cwd }: CallOptions = {},
  ): Promise<Parsed<Kind>> {
    const parsed = parseRequest(kind, request);
    if (cwd === undefined) return parsed;
    const { requestFromRoot } = await import("./current-folder/requests.js");
    return requestFromRoot(kind, parsed, this.#resolve(workspace), cwd);
  }

  #isForTeam({ team, repos = [] }: { team?: boolean; repos?: readonly string[] }): boolean {
    return team === true || repos.length > 0 || this.roots.length === 0;
  }

  async #team<T>(
    workspace: string | undefined,
    options: CallOptions | undefined,
    action: (team: TeamCalls, call: TeamCall) => Promise<T>,
  ): Promise<T> {
    const [runtime, team] = [this.#runtime, await import("./team/calls.js")];
    if (workspace !== undefined && this.roots.length > 0)
      // The team's paths name their repositories, so they are the same in every folder.
      return this.#run(workspace, { ...options, cwd: undefined }, (local) =>
        action(team, { runtime, run: local.run, local }),
      );
    if (this.#isClosed) throw closedError();
    return this.#jobs.request(options, (run) => action(team, { runtime, run }));
  }

  #resolve(workspace: string): string {
    if (this.#isClosed) throw closedError();
    return resolveWorkspace(workspace, this.roots);
  }
}

async function replyFrom<T>(place: FromFolder, reply: T): Promise<T> {
  if (!place.currentFolder) return reply;
  return (await import("./current-folder/replies.js")).withPathsFrom(place, reply);
}

function closedError(): RepobriefError {
  return new RepobriefError("service_closed", "The service is closed.", "Create a new ContextService.");
}
