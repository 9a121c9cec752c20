import { currentFolderOf } from "../config/real-path.js";
import type { FromFolder } from "../core/current-folder.js";
import { RepobriefError } from "../core/errors.js";
import type { CallOptions } from "../core/run.js";
import { attempt } from "./attempts.js";
import { HANDLERS, type HandledKind, type Handler, type ResultOf } from "./handlers.js";
import type { RequestContext } from "./request-context.js";
import { type Parsed, parseRequest, type RequestKind } from "./requests.js";
import { resolveWorkspace } from "./roots.js";
import type { Runtime } from "./runtime.js";
import type { Jobs } from "./scheduling/jobs.js";
import type { Scheduler } from "./scheduling/scheduler.js";
import type { TeamCall } from "./team/query-context.js";

/**
 * Does what all of the service's calls share. It checks the workspace and the request, converts paths from and to
 * the caller's folder, chooses between the workspace and the team index, and tracks the work for `close` to abort.
 */
export class Dispatcher {
  isClosed = false;

  constructor(
    private readonly roots: readonly string[],
    private readonly runtime: Runtime,
    private readonly scheduler: Scheduler,
    private readonly jobs: Jobs,
  ) {}

  /** Validates a request and answers it. */
  async call<Kind extends HandledKind>(
    kind: Kind,
    workspace: string,
    request: unknown,
    options: CallOptions | undefined,
  ): Promise<ResultOf<Kind>> {
    return this.answer(kind, workspace, await this.parse(kind, workspace, request, options), options);
  }

  /** Validates a request, and converts its paths to start at the root. */
  async parse<Kind extends RequestKind>(
    kind: Kind,
    workspace: string,
    request: unknown,
    { cwd }: CallOptions = {},
  ): Promise<Parsed<Kind>> {
    const parsed = parseRequest(kind, request);
    if (cwd === undefined) return parsed;
    const { requestFromRoot } = await import("./current-folder/requests.js");
    return requestFromRoot(kind, parsed, this.resolve(workspace), cwd);
  }

  /** Answers a request that `parse` has returned. */
  async answer<Kind extends HandledKind>(
    kind: Kind,
    workspace: string,
    request: Parsed<Kind>,
    options: CallOptions | undefined,
  ): Promise<ResultOf<Kind>> {
    // The compiler cannot see that the table's entry and the request are of the same kind.
    const { local, team } = HANDLERS[kind] as unknown as Handler<Parsed<Kind>, ResultOf<Kind>>;
    if (team && this.#isForTeam(request)) {
      const answer = await team();
      return this.inTeam(workspace, options, (call) => answer(call, request));
    }
    return this.inWorkspace(workspace, options, async (context) => (await local())(context, request));
  }

  /** Runs an action on a workspace, and converts the paths in its result to start at the caller's folder. */
  async inWorkspace<T>(
    workspace: string,
    options: CallOptions | undefined,
    action: (context: RequestContext) => Promise<T>,
  ): Promise<T> {
    const root = this.resolve(workspace);
    const currentFolder = currentFolderOf(root, options?.cwd);
    this.scheduler.use(root);
    return this.jobs.request(options, async (run) => {
      run.currentFolder = currentFolder;
      return withCallerPaths(run, await attempt({ root, run, runtime: this.runtime }, action));
    });
  }

  /** Runs an action on the team index, together with the workspace if there is one. */
  async inTeam<T>(
    workspace: string | undefined,
    options: CallOptions | undefined,
    action: (call: TeamCall) => Promise<T>,
  ): Promise<T> {
    const { runtime } = this;
    if (workspace !== undefined && this.roots.length > 0)
      // The team's paths name their repositories, so they are the same in every folder.
      return this.inWorkspace(workspace, { ...options, cwd: undefined }, (local) =>
        action({ runtime, run: local.run, local }),
      );
    if (this.isClosed) throw closedError();
    return this.jobs.request(options, (run) => action({ runtime, run }));
  }

  /** Returns a workspace's real path. Throws if it is outside the roots, or if the service is closed. */
  resolve(workspace: string): string {
    if (this.isClosed) throw closedError();
    return resolveWorkspace(workspace, this.roots);
  }

  #isForTeam(request: object): boolean {
    const { team, repos = [] }: { team?: boolean; repos?: readonly string[] } = request;
    return team === true || repos.length > 0 || this.roots.length === 0;
  }
}

export async function withCallerPaths<T>(place: FromFolder, reply: T): Promise<T> {
  if (!place.currentFolder) return reply;
  return (await import("./current-folder/replies.js")).withPathsFrom(place, reply);
}

export function closedError(): RepobriefError {
  return new RepobriefError("service_closed", "The service is closed.", "Create a new ContextService.");
}
