import * as z from "zod";
import { COMMENT_MODES } from "../config/names.js";
import { budget, oneOf } from "../config/values.js";
import type { Tool } from "./tool.js";

const text = z.string("expected text");
const flag = z.boolean("expected true or false");
/** Models also write 8000 as "8000" or "8k". */
const number = z.preprocess(
  (input) => budget.safeParse(input).data ?? input,
  z.int("expected a whole number above 0").min(1, "expected a whole number above 0"),
);
/** Models also give one item without its list. */
const list = z.preprocess(
  (input) => (typeof input === "string" ? [input] : input),
  z.array(text, "expected a list of text"),
);
const ref = text.describe("Read this commit or branch, not the working tree").optional();
const team = flag.describe("Use all repositories of the team index, if one is set up").optional();

const PLACES = 10;
const LINES = 200;
const NO_LINE = "No line matches. Start with (?i) to ignore case, or leave out `regex`.\n";

function tool<Shape extends z.ZodRawShape>({
  shape,
  ...rest
}: Omit<Tool<z.ZodObject<Shape>>, "schema"> & { shape: Shape }): Tool {
  const schema = z.strictObject({
    ...shape,
    budget: number.describe("Most tokens to return").optional(),
    workspace: text.describe("Another folder, such as a git worktree").optional(),
  });
  return { ...rest, schema };
}

const search = tool({
  title: "Search the code",
  description:
    "Start here. Give a whole task, a question, a name or an error message, and get the ranked places with their best lines, in few tokens. If you know the exact text, `regex` costs less. Then give the places that matter to show.",
  defaultBudget: 3000,
  shape: {
    query: text,
    regex: flag.describe("List every line that matches the query, as ripgrep does").optional(),
    include: list.describe("Only these paths or globs").optional(),
    limit: number.describe("Most results").optional(),
    ref,
    team,
  },
  async run({ regex, query, ...input }, { service, workspace, budget, common, options }) {
    const request = { ...common, limit: regex ? LINES : PLACES, ...input, textBudget: budget };
    const reply = await (regex
      ? service.grep(workspace, { ...request, pattern: query, regex }, options)
      : service.search(workspace, { ...request, query, tokenBudget: "none" }, options));
    const isEmpty = "matches" in reply && reply.matches.length === 0;
    return { ...reply, text: isEmpty ? NO_LINE : (reply.text ?? "") };
  },
});

const show = tool({
  title: "Read symbols, routes or lines",
  description:
    "Read code: each target's numbered source. A name or route also gets its callers, callees, implementations and tests. Give all the targets in one call, and prefer names and line ranges to whole files.",
  defaultBudget: 8000,
  shape: {
    targets: list.describe("Names (Cart.add), routes (POST /api/send), files or parts (src/cart.ts:40-60)"),
    ref,
    team,
  },
  run: ({ targets, ref, team }, { service, workspace, budget, common, options }) =>
    service.show(
      workspace,
      { ...common, targets, ref, team, relations: "symbols", maxTokens: budget },
      options,
    ),
});

const pack = tool({
  title: "Get the code for a task",
  description:
    "Get all the code for a broad change or question in one call: across layers and with its test, as numbered source of about 8,000 tokens. With no task or path, an overview of the repository. For a small change, search and show cost less.",
  defaultBudget: 8000,
  shape: {
    task: text.describe("The task in full, with any names or error text that you know").optional(),
    paths: list.describe("Always include these: files, folders, a.ts:10-80 or a.ts#Symbol").optional(),
    like: list
      .describe("An existing feature to follow through all layers: a name, path or commit")
      .optional(),
    have: list.describe("Leave out what you have read already, written as in paths").optional(),
    comments: oneOf(COMMENT_MODES).describe("Drop them only if you will not edit").optional(),
    fileMap: flag.describe("Add a map of the files around").optional(),
    ref,
    team,
  },
  async run({ paths, fileMap = false, ...input }, { service, workspace, budget, common, options }) {
    const request = {
      ...common,
      ...input,
      files: paths,
      fileMap,
      maxTokens: budget,
      lineNumbers: true,
      repeatTask: false,
      symbols: false,
    };
    const { text, metadata } = await service.generateContext(workspace, request, options);
    return { ...metadata, text };
  },
});

const trace = tool({
  title: "Follow calls",
  description:
    "The chain of calls from one symbol or route to another, through interfaces, routes and events. Without `to`, the tree of what `from` reaches.",
  defaultBudget: 4000,
  shape: {
    from: text.describe("A name, route or path:line"),
    to: text.optional(),
    depth: number.describe("Most calls in a row").optional(),
    source: flag.describe("Add each hop's source").optional(),
    ref,
  },
  run: ({ from, to, depth, source, ref }, { service, workspace, budget, common, options }) =>
    service.trace(workspace, { ...common, from, to, depth, source, ref, maxTokens: budget }, options),
});

const review = tool({
  title: "Check a change",
  description:
    "Call after editing, or to review a change. Returns the diff with the functions around it, their callers and tests, and what may have been forgotten. By default: this branch and its uncommitted work.",
  defaultBudget: 8000,
  shape: {
    base: text
      .describe("A branch to compare with, or a range A..B. HEAD gives only uncommitted work")
      .optional(),
    commit: text.describe("Review this one commit").optional(),
    staged: flag.optional(),
  },
  async run({ base, commit, staged }, { service, workspace, budget, common, options }) {
    // An agent has read its project's instructions already.
    const request = {
      ...common,
      base,
      commit,
      staged,
      maxTokens: budget,
      lineNumbers: true,
      conventions: false,
      symbols: false,
    };
    const { text, metadata } = await service.buildReview(workspace, request, options);
    return { ...metadata, text };
  },
});

export const TOOLS: ReadonlyMap<string, Tool> = new Map(
  Object.entries({ pack, search, show, trace, review }),
);

/** Some clients show a model only the start of this. */
export const INSTRUCTIONS =
  "repobrief finds code in this repository, with uncommitted edits. Use it before grep or reading whole files. Call search with the task in your own words, then show with all the places that matter, in one call. For a change across many layers, call pack instead. trace follows calls, and review checks your change when you are done. Source is numbered and current, so do not read it again; the numbers are not part of the file.";
