import { chunkTypeOf } from "../../core/chunk-type.js";
import { groupBy } from "../../core/collections.js";
import { roleOf } from "../../core/file-role.js";
import { coversLine } from "../../core/ranges.js";
import type { Graph } from "../../graph/graph.js";
import { isCode, isMigration, isSourceOrExample, ofType, similar, TESTS } from "./facets.js";
import type { Facet, Phase } from "./phase.js";

const MODEL_PATH = /(^|[/._-])(models?|schemas?|entit(y|ies)|dtos?)[/._-]/i;
const MIDDLEWARE = /middleware|interceptor/i;

const DATA_MODELS: Facet = {
  label: "data model",
  most: 4,
  acceptsFile: isSourceOrExample,
  acceptsChunk: (path, chunk) =>
    ofType("schema", "interface")(path, chunk) || (chunk.type === "class" && MODEL_PATH.test(path)),
  // A migration shows only one step, whereas the schema shows the result.
  fit: ({ path, symbols }) => {
    if (isMigration({ path })) return 0.5;
    return symbols.length > 0 && symbols.every(({ name }) => /(Props|Options|Opts)$/.test(name)) ? 0.6 : 1;
  },
};

/** The graph is consulted because it recognises the routes of more frameworks than chunk types do. */
function routes(graph: Graph): Facet {
  const declared = groupBy(graph.routes(), ({ declaration }) => declaration.path);
  return {
    label: "route",
    acceptsFile: isSourceOrExample,
    acceptsChunk: (path, chunk) =>
      chunkTypeOf(path, chunk) === "route" ||
      (declared.get(path) ?? []).some(({ declaration }) => coversLine([chunk], declaration.line)),
  };
}

const MIDDLEWARES: Facet = {
  label: "middleware",
  most: 2,
  acceptsFile: isCode,
  acceptsChunk: ofType("function", "class", "config"),
  fit: ({ path, symbols, text }) =>
    Number(
      symbols.some(
        ({ name, signature }) => MIDDLEWARE.test(`${path} ${name}`) || /\bre[sq]\b.*, next\b/.test(signature),
      ) || /^\s*(app|router|server)\.use\(|^\s*@\w+\.(before|after)_request\b/m.test(text),
    ),
};

const DOCUMENTS: Facet = {
  label: "documentation",
  most: 2,
  acceptsFile: ({ path }) => roleOf(path) === "doc" && !/(^|\/)(change(log|s)|licen[cs]e)\b/i.test(path),
};

/**
 * Gathers what already exists: the data models, the entry points, their tests and
 * documentation, and similar features.
 */
export const specify: Phase = async ({ graph }) => ({
  facets: [
    DATA_MODELS,
    routes(graph),
    MIDDLEWARES,
    TESTS,
    DOCUMENTS,
    { ...similar("similar feature", "function", "class", "component"), isShallow: true },
  ],
  codeShare: 0.2,
});
