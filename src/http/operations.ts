import * as z from "zod";
import { RepobriefError } from "../core/errors.js";
import type { CallOptions } from "../core/run.js";
import type { ServedService } from "../service/callable.js";
import { name, parseWith, REQUESTS } from "../service/requests.js";

/** A call of the service in the form that REST and tRPC share: one input object, which may name the workspace. */
export interface Operation<Input = never, Reply = unknown> {
  summary: string;
  schema: z.ZodObject;
  call(service: ServedService, workspace: string, request: Input, options: CallOptions): Promise<Reply>;
}

export type WithWorkspace<Input> = Input & { workspace?: string };

export const NO_OPTIONS = z.strictObject({ workspace: name.optional() });

export function operation<Schema extends z.ZodObject, Reply>(
  summary: string,
  schema: Schema,
  call: Operation<z.input<Schema>, Reply>["call"],
): Operation<z.input<Schema>, Reply> {
  return { summary, schema: schema.extend({ workspace: name.optional() }), call };
}

export const OPERATIONS = {
  generate: operation(
    "The code for a task, or the named files, within a token budget",
    REQUESTS.context,
    (service, ...rest) => service.generateContext(...rest),
  ),
  search: operation("The chunks that best answer a query", REQUESTS.search, (service, ...rest) =>
    service.search(...rest),
  ),
  buildImplementation: operation(
    "The context for implementing a task",
    REQUESTS.implement,
    (service, ...rest) => service.buildImplementation(...rest),
  ),
  buildReview: operation("The context for reviewing a change", REQUESTS.review, (service, ...rest) =>
    service.buildReview(...rest),
  ),
  buildFix: operation(
    "The context for fixing the errors in a tool's output",
    REQUESTS.fix,
    (service, ...rest) => service.buildFix(...rest),
  ),
  buildIssue: operation("The context for working on an issue", REQUESTS.issue, (service, ...rest) =>
    service.buildIssue(...rest),
  ),
  grep: operation(
    "Every line that holds a text or matches a regular expression",
    REQUESTS.grep,
    (service, ...rest) => service.grep(...rest),
  ),
  fileMap: operation("The file map", REQUESTS.fileMap, (service, ...rest) => service.getFileMap(...rest)),
  codeMap: operation("The code map", REQUESTS.codeMap, (service, ...rest) => service.getCodeMap(...rest)),
  refs: operation("Where a symbol or a file is defined, and who uses it", REQUESTS.refs, (service, ...rest) =>
    service.getReferences(...rest),
  ),
  show: operation(
    "Each target's source, with its callers, callees and tests",
    REQUESTS.show,
    (service, ...rest) => service.show(...rest),
  ),
  trace: operation(
    "The chain of calls from one symbol or route to another",
    REQUESTS.trace,
    (service, ...rest) => service.trace(...rest),
  ),
  invalidate: operation(
    "Read files again, whatever their times say",
    REQUESTS.invalidate,
    (service, ...rest) => service.invalidate(...rest),
  ),
  workingSet: operation(
    "Replace what an editor has open and unsaved",
    REQUESTS.workingSet,
    (service, ...rest) => service.setWorkingSet(...rest),
  ),
  status: operation("The state and health of the index", NO_OPTIONS, (service, workspace, _, options) =>
    service.getStatus(workspace, options),
  ),
  metrics: operation("The workspace's totals, which outlast a restart", NO_OPTIONS, (service, workspace) =>
    service.getMetrics(workspace),
  ),
  team: operation("The repositories of the team index", NO_OPTIONS, (service, workspace, _, options) =>
    service.getTeam(workspace, options),
  ),
  indexFiles: operation(
    "Index these files and folders now, or with none all of them",
    z.strictObject({ paths: REQUESTS.index.shape.files, force: REQUESTS.index.shape.force }),
    (service, workspace, { paths, force }, options) =>
      service.index(workspace, { files: paths, force }, options),
  ),
  clearIndex: operation("Drop the workspace's index", NO_OPTIONS, (service, workspace, _, options) =>
    service.clear(workspace, {}, options),
  ),
};

/** Throws unless the input fits the schema. The values are returned unparsed, because the service parses them. */
export function validateInput<Input>(
  { schema }: Pick<Operation<Input>, "schema">,
  input: unknown = {},
): WithWorkspace<Input> {
  if (typeof input !== "object" || input === null || Object.getPrototypeOf(input) !== Object.prototype)
    throw new RepobriefError(
      "invalid_request",
      "The request is not a JSON object.",
      "Send its options as {…}.",
    );
  // Clients in many languages send null for an option that is not set.
  const given = Object.fromEntries(Object.entries(input).filter(([, value]) => value !== null));
  parseWith(schema, given);
  return given as WithWorkspace<Input>;
}
