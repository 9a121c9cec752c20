import type { EventEmitter } from "node:events";
import type { CallOptions } from "../core/run.js";
import type { ContextService } from "./context-service.js";
import type { ServiceEvents } from "./options.js";

/** The calls that select files, and so are affected by an editor's working set. */
export const SCOPED_CALLS = [
  "generateContext",
  "buildImplementation",
  "buildReview",
  "buildFix",
  "buildIssue",
  "search",
  "grep",
  "getFileMap",
  "getCodeMap",
  "getReferences",
  "show",
  "trace",
  "explainPath",
  "getChanges",
] as const;
const CALLS_WITH_REQUEST = [
  ...SCOPED_CALLS,
  "index",
  "clear",
  "getQueries",
  "manageIssues",
  "invalidate",
  "setWorkingSet",
  "getFolder",
  "getFile",
  "followChoices",
  "saveSelection",
  "deleteSelection",
] as const;
const CALLS = [
  ...CALLS_WITH_REQUEST,
  "getSelections",
  "getStatus",
  "getProgress",
  "getMetrics",
  "getUsage",
  "getTeam",
  "hasTeam",
] as const;

export type CallName = (typeof CALLS)[number];
export type Calls = Pick<ContextService, CallName>;

/** The part of the service that a server uses. The service itself may run in another process. */
export type ServedService = Calls &
  Pick<ContextService, "roots" | "watch" | "close"> &
  Pick<EventEmitter<ServiceEvents>, "on" | "off"> & {
    /** The resident memory of the service's process, if that is another process. */
    childBytes?(): number;
    /**
     * The same service, except that its calls may return their replies as JSON bytes, which cross processes faster than
     * objects.
     */
    serialising?: ServedService;
  };

/** A service call as plain data, so that it can be sent to another process. */
export interface Call {
  method: CallName;
  workspace: string;
  request?: object;
  /** The caller's folder, which the request's and the reply's paths start at. */
  cwd?: string;
}

function takesRequest(method: CallName): boolean {
  return CALLS_WITH_REQUEST.some((each) => each === method);
}

/** Returns a proxy with the service's methods, which passes each call to `carry`. */
export function callsThrough(
  carry: (call: Call, options: CallOptions | undefined) => Promise<unknown>,
): Calls {
  const methodOf =
    (method: CallName) =>
    (workspace: string, ...rest: (object | undefined)[]): Promise<unknown> => {
      const [request, options] = takesRequest(method) ? rest : [undefined, ...rest];
      return carry({ method, workspace, request, cwd: (options as CallOptions | undefined)?.cwd }, options);
    };
  return Object.fromEntries(CALLS.map((method) => [method, methodOf(method)])) as unknown as Calls;
}

export function perform(
  service: Calls,
  { method, workspace, request, cwd }: Call,
  options: CallOptions | undefined,
): Promise<unknown> {
  if (!CALLS.includes(method)) throw new Error(`The service has no call named ${method}.`);
  return Reflect.apply(service[method], service, [
    workspace,
    ...(takesRequest(method) ? [request] : []),
    { ...options, cwd },
  ]);
}
