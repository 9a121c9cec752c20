import { resolve } from "node:path";
import { initTRPC, type TRPC_ERROR_CODE_KEY, TRPCError } from "@trpc/server";
import { fetchRequestHandler } from "@trpc/server/adapters/fetch";
import { TRPC_ERROR_CODES_BY_KEY } from "@trpc/server/rpc";
import { RepobriefError } from "../core/errors.js";
import type { ServedService } from "../service/callable.js";
import { resolveWorkspace, workspaceFor } from "../service/roots.js";
import { type Failure, failureOf } from "./errors.js";
import { DEFAULT_LIMITS, RequestLimiter, readBody, tooLarge } from "./limits.js";
import { OPERATIONS, type Operation, validateInput, type WithWorkspace } from "./operations.js";
import { PAGE_OPERATIONS } from "./page-operations.js";

/** The tRPC route serves all the paths below this prefix. */
export const TRPC_PATH = "/trpc";

/** What a host's `createContext` gives the procedures, once it has authenticated the caller. */
export interface RouterContext {
  service: ServedService;
  /** The caller's workspace. When it is set, calls may name only this folder or folders inside it. */
  workspace?: string;
}

/** The key under which the handler passes its limiter to the procedures, so that tRPC and REST share limits. */
const LIMITER = Symbol("limiter");
const defaultLimiters = new WeakMap<ServedService, RequestLimiter>();

const TRPC_CODES: Readonly<Record<number, TRPC_ERROR_CODE_KEY>> = {
  400: "BAD_REQUEST",
  401: "UNAUTHORIZED",
  403: "FORBIDDEN",
  404: "NOT_FOUND",
  405: "METHOD_NOT_SUPPORTED",
  409: "CONFLICT",
  413: "PAYLOAD_TOO_LARGE",
  415: "UNSUPPORTED_MEDIA_TYPE",
  422: "UNPROCESSABLE_CONTENT",
  429: "TOO_MANY_REQUESTS",
  502: "BAD_GATEWAY",
  503: "SERVICE_UNAVAILABLE",
};

const t = initTRPC.context<RouterContext>().create({
  isDev: false,
  errorFormatter({ shape, error: { cause } }) {
    // tRPC wraps an error from an input parser a second time.
    const own = [cause, cause?.cause].find((each) => each instanceof RepobriefError);
    return { ...shape, data: { ...shape.data, reason: own?.code, hint: own?.hint, remedy: own?.remedy } };
  },
});

/** Formats the refusal of a whole request so that a tRPC client can read it. */
export function trpcFailure({ status, code: reason, message, hint }: Failure): unknown {
  const code = TRPC_CODES[status] ?? "INTERNAL_SERVER_ERROR";
  const data = { code, httpStatus: status, reason, hint };
  return { error: { message: `${message} ${hint}`, code: TRPC_ERROR_CODES_BY_KEY[code], data } };
}

/** The message includes the hint, because a host that mounts our router in its own does not use our formatter. */
function toTrpcError(error: unknown): TRPCError {
  const { status, message, hint } = failureOf(error);
  return new TRPCError({
    code: TRPC_CODES[status] ?? "INTERNAL_SERVER_ERROR",
    message: `${message} ${hint}`,
    cause: error,
  });
}

/** The input is optional if all of its fields are. */
type InputOf<Input> =
  Record<string, never> extends Input ? WithWorkspace<Input> | undefined : WithWorkspace<Input>;

function parserOf<Input>(operation: Operation<Input>): (input: unknown) => InputOf<Input> {
  return (input) => {
    try {
      return validateInput<Input>(operation, input) as InputOf<Input>;
    } catch (error) {
      throw toTrpcError(error);
    }
  };
}

function resolverOf<Input, Reply>(
  operation: Operation<Input, Reply>,
): (call: {
  ctx: RouterContext & { [LIMITER]?: RequestLimiter };
  input: unknown;
  signal?: AbortSignal;
}) => Promise<Reply> {
  return async ({ ctx, input, signal }) => {
    const { service, workspace: own } = ctx;
    const { workspace: named, ...request } = input as WithWorkspace<object>;
    if (!defaultLimiters.has(service)) defaultLimiters.set(service, new RequestLimiter(DEFAULT_LIMITS));
    try {
      const workspace =
        own === undefined
          ? workspaceFor(service, named)
          : resolveWorkspace(resolve(own, named ?? ""), [resolve(own)]);
      const limiter = ctx[LIMITER] ?? (defaultLimiters.get(service) as RequestLimiter);
      return await limiter.admit(request, () =>
        operation.call(service, workspace, request as Input, { signal }),
      );
    } catch (error) {
      throw toTrpcError(error);
    }
  };
}

const { generate, search, refs, show, trace, status, team, indexFiles, clearIndex } = OPERATIONS;
const { preview, review, folder, file, queries, progress } = PAGE_OPERATIONS;
const { followChoices, selections, saveSelection, deleteSelection } = PAGE_OPERATIONS;

export const contextRouter = t.router({
  indexFiles: t.procedure.input(parserOf(indexFiles)).mutation(resolverOf(indexFiles)),
  search: t.procedure.input(parserOf(search)).query(resolverOf(search)),
  generate: t.procedure.input(parserOf(generate)).query(resolverOf(generate)),
  getStatus: t.procedure.input(parserOf(status)).query(resolverOf(status)),
  clearIndex: t.procedure.input(parserOf(clearIndex)).mutation(resolverOf(clearIndex)),
  getReferences: t.procedure.input(parserOf(refs)).query(resolverOf(refs)),
  show: t.procedure.input(parserOf(show)).query(resolverOf(show)),
  trace: t.procedure.input(parserOf(trace)).query(resolverOf(trace)),
  getTeam: t.procedure.input(parserOf(team)).query(resolverOf(team)),
});

/** These procedures serve only the web page of the same release, so any release may change them. */
const pageRouter = t.router({
  preview: t.procedure.input(parserOf(preview)).query(resolverOf(preview)),
  review: t.procedure.input(parserOf(review)).query(resolverOf(review)),
  followChoices: t.procedure.input(parserOf(followChoices)).query(resolverOf(followChoices)),
  getFolder: t.procedure.input(parserOf(folder)).query(resolverOf(folder)),
  getFile: t.procedure.input(parserOf(file)).query(resolverOf(file)),
  getQueries: t.procedure.input(parserOf(queries)).query(resolverOf(queries)),
  getProgress: t.procedure.input(parserOf(progress)).query(resolverOf(progress)),
  getSelections: t.procedure.input(parserOf(selections)).query(resolverOf(selections)),
  saveSelection: t.procedure.input(parserOf(saveSelection)).mutation(resolverOf(saveSelection)),
  deleteSelection: t.procedure.input(parserOf(deleteSelection)).mutation(resolverOf(deleteSelection)),
  hasTeam: t.procedure.query(({ ctx }) => ctx.service.hasTeam()),
  getRoots: t.procedure.query(({ ctx }) => [...ctx.service.roots]),
});

export const handlerRouter = t.router({ context: contextRouter, page: pageRouter });

/** The type to give `createTRPCClient` for the handler's `/trpc`. */
export type AppRouter = ReturnType<typeof t.router<{ context: typeof contextRouter }>>;

interface TrpcDependencies {
  service: ServedService;
  limiter: RequestLimiter;
  report(error: unknown, request: Request): void;
}

/** Applies the handler's limits to a tRPC request, and then passes it to the router. */
export async function handleTrpc(
  request: Request,
  url: URL,
  { service, limiter, report }: TrpcDependencies,
): Promise<Response> {
  const { method, headers, signal } = request;
  const { batchSize, bodyBytes } = limiter.limits;
  if (url.pathname.split(/,|%2C/i).length > batchSize)
    throw tooLarge("The batch", batchSize, "calls", "Set `maxItems` on the client's batch link.");
  // tRPC would accept a form, which a page of any other site can send.
  if (method === "POST" && !/^application\/json\b/i.test(headers.get("content-type") ?? ""))
    throw new RepobriefError(
      "unsupported_media_type",
      "The body is not marked as JSON.",
      "Send `Content-Type: application/json`.",
    );
  const body = method === "POST" ? await readBody(request, bodyBytes) : undefined;
  return fetchRequestHandler({
    endpoint: TRPC_PATH,
    req: new Request(url, { method, headers, signal, body }),
    router: handlerRouter,
    // A long query does not fit in a URL, so queries may use POST.
    allowMethodOverride: true,
    createContext: () => ({ service, [LIMITER]: limiter }),
    onError({ error }): void {
      if (error.code === "INTERNAL_SERVER_ERROR") report(error.cause ?? error, request);
    },
  });
}
