import { stripVTControlCharacters } from "node:util";
import * as z from "zod";
import { lazyRecord } from "../config/lazy-record.js";
import {
  COMMENT_MODES,
  FORMAT_NAMES,
  PHASE_NAMES,
  RELATION_MODES,
  RETRIEVER_NAMES,
} from "../config/names.js";
import { budget, count, model, oneOf } from "../config/values.js";
import { ANCHOR } from "../core/anchors.js";
import { MODES } from "../core/choices.js";
import { RepobriefError } from "../core/errors.js";
import { CHUNK_TYPES } from "../core/outline.js";
import { SECRET_MODES } from "../secrets/guard.js";
import { CLIENT_NAMES } from "../setup/names.js";
import { nearest } from "../text/wording.js";
import { TOKENIZER_NAMES } from "../tokens/names.js";

const flag = z.boolean("expected true or false");
const text = z.string("expected text");
export const name = text
  .min(1, "expected text that is not empty")
  .regex(/^[^\0]*$/, "expected text without NUL");
/** A revision becomes an argument of git, and the system limits the length of arguments. */
const revision = name.max(1000, "expected a revision of at most 1,000 characters");
const file = name.max(4096, "expected a path of at most 4,096 characters");
const names = z.array(name, "expected a list of text").readonly();
const targets = z.array(name, "expected a list of text").max(100, "expected at most 100 targets");
const ref = revision.describe("Reads this commit instead of the working tree.");
const secrets = oneOf(SECRET_MODES).describe("What to do with a possible secret.");
const phase = oneOf(PHASE_NAMES).describe("Adds the context for this step of planning a change.");
const chunkTypes = z
  .array(oneOf(CHUNK_TYPES), "expected a list of chunk types")
  .readonly()
  .describe("Uses only chunks of these types.");
const retrievers = z
  .array(oneOf(RETRIEVER_NAMES), "expected a list of retrievers")
  .min(1, "expected at least one retriever")
  .readonly()
  .describe("Uses only these retrievers.");

const filters = z
  .strictObject({
    fileTypes: names.describe("Uses only files with these extensions or languages."),
    directories: names.describe("Uses only files in these folders."),
    chunkTypes,
  })
  .partial();

const cursor = z.strictObject(
  { path: name, line: count, column: count.optional() },
  "expected a path and a line",
);
const unsaved = z.strictObject({ path: name, text }, "expected a path and a text");
const choice = z.strictObject(
  {
    path: name.or(z.literal("")),
    mode: oneOf(MODES),
    anchor: text.regex(ANCHOR, "expected an anchor as it was given").optional(),
  },
  "expected a path and a mode",
);
const choices = z
  .array(choice, "expected a list of paths and modes")
  .readonly()
  .describe("How to treat each file or folder: `mode` is `auto`, `full`, `map` or `off`.");
const label = text
  .trim()
  .normalize()
  .regex(/^[^\p{Cc}\p{Cs}]{1,100}$/u, "expected one line of 1 to 100 characters");
/**
 * A repository's name has no part made only of dots, and no colon or comma, so it is safe in a URL, a path and a list.
 */
const repo = text
  .trim()
  .normalize()
  .regex(
    /^(?=.{1,200}$)(?!(.*\/)?\.+(\/|$))[\p{L}\p{N}_.@~+-]+(\/[\p{L}\p{N}_.@~+-]+)*$/u,
    "expected a name such as acme/api, of letters, digits and . _ - + @ ~",
  );
const team = {
  team: flag.describe("Reads all the repositories of the team index."),
  repos: z
    .array(repo, "expected a list of names")
    .max(10_000, "expected at most 10,000 names")
    .readonly()
    .describe("Reads only these repositories of the team index."),
};
const NESTED = new Map<unknown, z.ZodObject>(Object.entries({ filters, cursor, unsaved, choices: choice }));

/** A budget of `none` is Infinity, which callers may also pass. */
const maxTokens = z
  .preprocess((input: number | string) => (input === Infinity ? "none" : input), budget)
  .describe("The token budget: a number, a tier or `none`.");
const textBudget = maxTokens.describe("Adds `text`, a short list of the results within this many tokens.");
const include = names.describe("Uses only the files that match these patterns, apart from named files.");
const excludePatterns = names.describe("Leaves out the files that match these patterns.");
const openFiles = names.describe(
  "The files that the user has open, as `path` or `path:line`. They rank higher.",
);
const rerank = flag.describe("Reorders the best matches with the reranking model.");
const task = text.describe("What the code is needed for.");
const queryId = label.describe("Requests with the same id share one row of the query log.");
const selectionName = label.describe("The name of the selection.");
const useWorkingSet = flag.describe(
  "`false` ignores the open and unsaved files that an editor has reported.",
);

const COUNTING = {
  model: model.describe("The model to count tokens for, such as `claude`."),
  tokenizer: oneOf(TOKENIZER_NAMES).describe("The tokenizer to count with."),
};
const RULES = {
  useGitignore: flag.describe("Whether git's ignore rules apply."),
  useAiIgnore: flag.describe("Whether `.aiignore` files apply."),
  unignore: names.describe("Brings back the ignored files that match these patterns."),
  useWorkingSet,
};
const SELECTION = {
  ...RULES,
  files: names.describe("The files, or parts of files, to use."),
  folders: names.describe("The folders to use, in addition to `files`."),
  patterns: names.describe("Patterns for files to use, in addition to `files`."),
  include,
  excludePatterns,
  ref,
};
const OUTPUT = {
  format: oneOf(FORMAT_NAMES).describe("The format of the prompt."),
  ...COUNTING,
  secrets,
  lineNumbers: flag.describe("Numbers each line of source."),
  symbols: flag.describe(
    "`false` leaves the reply's `codeMap` empty, which is faster. The prompt is the same.",
  ),
  explain: flag.describe("Adds the ranking and a breakdown of the tokens to the reply."),
  conventions: flag.describe("Adds the project's conventions, such as `AGENTS.md`."),
  outputFile: file.describe("Keeps this file out of the pack. The service does not write it."),
};
const BUILT = { ...RULES, task, maxTokens, ...OUTPUT };
const RETRIEVING = {
  ...BUILT,
  phase,
  include,
  excludePatterns,
  openFiles,
  rerank,
};

export const REQUESTS = lazyRecord({
  implement: () =>
    z
      .strictObject({
        ...RETRIEVING,
        taskFile: file.describe("A file in the workspace that holds the task."),
      })
      .partial(),
  review: () =>
    z
      .strictObject({
        ...BUILT,
        base: revision.describe("The branch to compare with, or a range `A..B`."),
        commit: revision.describe("Reviews this one commit."),
        staged: flag.describe("Reviews the staged changes."),
      })
      .partial(),
  fix: () =>
    z
      .strictObject({
        ...BUILT,
        exitCode: z.int("expected a whole number").nullable().describe("The command's exit code."),
        command: text.describe("The command that failed. It is only a label, and is never run."),
      })
      .partial()
      .extend({ output: text.describe("The command's output.") }),
  issue: () =>
    z
      .strictObject({
        ...RETRIEVING,
        issue: z
          .union([name, z.int(), z.looseObject({})], "expected a number, a URL or an issue")
          .describe("The issue's number or URL, or the issue as `gh issue view --json` gives it."),
        issueFile: file.describe("A file in the workspace that holds the issue."),
      })
      .partial(),
  issues: () =>
    z
      .strictObject({
        action: oneOf(["status", "sync", "import", "clear"]).describe(
          "What to do with the local copy of the issues.",
        ),
        repository: name.describe("The repository to sync, as `OWNER/NAME`."),
        full: flag.describe("Syncs every issue again, and drops the deleted ones."),
        issues: z
          .array(z.unknown(), "expected a list of issues")
          .readonly()
          .describe("The issues to import."),
      })
      .partial(),
  context: () =>
    z
      .strictObject({
        ...SELECTION,
        ...team,
        task,
        phase,
        like: z
          .array(revision, "expected a list of text")
          .max(10, "expected at most 10 models")
          .readonly()
          .describe("Existing features to add as examples: names, paths or commits."),
        maxTokens,
        maxFiles: count.describe("The most files to show."),
        have: z
          .array(file, "expected a list of text")
          .max(10_000, "expected at most 10,000 targets")
          .readonly()
          .describe("Code to leave out because the reader has it already, written like paths."),
        fileMap: flag.describe("`false` leaves out the file map."),
        repeatTask: flag.describe("`false` leaves the task out of the prompt."),
        split: count.describe("Splits the prompt into `parts` of at most this many tokens each."),
        comments: oneOf(COMMENT_MODES).describe("Keeps, shortens or drops the comments."),
        mapPatterns: names.describe("Adds the files that match these patterns as signatures only."),
        choices,
        selection: label.describe("The name of a saved selection to start from."),
        queryId,
        chunkTypes,
        retrievers,
        rerank,
        openFiles,
        ...OUTPUT,
      })
      .partial(),
  search: () =>
    z
      .strictObject({
        ...RULES,
        ...team,
        limit: count.describe("The most results to return."),
        tokenBudget: maxTokens.describe("The most tokens in the results' chunks."),
        textBudget,
        queryId,
        phase,
        filters: filters.describe("Narrows the search."),
        include,
        excludePatterns,
        // Accepted so that one set of options serves both a search and a pack.
        explain: flag.describe("Has no effect, because every result has its signals."),
        openFiles,
        retrievers,
        rerank,
        ref,
        ...COUNTING,
        secrets,
      })
      .partial()
      .extend({ query: text.describe("A question, a name, an error or a whole issue.") }),
  fileMap: () =>
    z
      .strictObject({
        ...SELECTION,
        depth: count.describe("Lists this many levels of folders."),
        tokens: flag.describe("Counts the tokens of each file and folder."),
        ...COUNTING,
      })
      .partial(),
  codeMap: () => z.strictObject({ ...SELECTION, maxTokens, openFiles, ...COUNTING, secrets }).partial(),
  path: () =>
    z
      .strictObject({ ...RULES, ref })
      .partial()
      .extend({ path: name.describe("The path to explain.") }),
  refs: () =>
    z
      .strictObject({
        ...RULES,
        uses: flag.describe("Lists what the target uses, instead of what uses it."),
        tests: flag.describe("Lists the test files worth running."),
        all: flag.describe("Lists every test that may reach the target, and every line that has its name."),
        depth: count.describe("Follows references for this many steps."),
        ref,
        secrets,
      })
      .partial()
      .extend({ target: name.describe("A symbol, a route, a file or a folder.") }),
  show: () =>
    z
      .strictObject({
        ...RULES,
        ...team,
        maxTokens,
        relations: oneOf(RELATION_MODES).describe(
          "Which targets get their callers, callees and tests: `all`, only `symbols`, or `none`.",
        ),
        ref,
        ...COUNTING,
        secrets,
      })
      .partial()
      .extend({
        targets: targets
          .min(1, "expected at least one target")
          .readonly()
          .describe("The symbols, routes, files or line ranges to show."),
      }),
  trace: () =>
    z
      .strictObject({
        ...RULES,
        to: name.describe("Where the chain ends. Without it, the reply is the tree of what `from` reaches."),
        depth: count.describe("Follows at most this many calls in a row."),
        maxTokens,
        source: flag.describe("Adds the source of each hop."),
        ref,
        ...COUNTING,
        secrets,
      })
      .partial()
      .extend({ from: name.describe("The symbol, route or file where the chain starts.") }),
  grep: () =>
    z
      .strictObject({
        ...SELECTION,
        ...team,
        regex: flag.describe("Reads the pattern as a regular expression, in ripgrep's syntax."),
        ignoreCase: flag.describe("Matches upper and lower case alike."),
        filesOnly: flag.describe("Returns only the paths of the files that match."),
        limit: count.describe("The most lines to return."),
        textBudget,
        ...COUNTING,
        secrets,
      })
      .partial()
      .extend({ pattern: text.describe("The text to find.") }),
  changes: () =>
    z
      .strictObject({
        ...RULES,
        to: revision.describe("The newer commit. The default is the working tree."),
        secrets,
      })
      .partial()
      .extend({ from: revision.describe("The older commit.") }),
  index: () =>
    z
      .strictObject({
        files: names.describe("Indexes only these files, folders or patterns."),
        force: flag.describe("Parses every file again, even if it is cached."),
      })
      .partial(),
  clear: () =>
    z
      .strictObject({
        all: flag.describe("Also empties the cache that all workspaces share."),
        queries: flag.describe("Erases the query log. The index stays unless `all` is set."),
      })
      .partial(),
  queries: () => z.strictObject({ limit: count.describe("The most queries to return.") }).partial(),
  saveSelection: () => z.strictObject({ name: selectionName, choices }),
  followChoices: () => z.strictObject({ choices }),
  deleteSelection: () => z.strictObject({ name: selectionName }),
  folder: () =>
    z
      .strictObject({
        path: text.describe("The folder to list."),
        find: text.describe("Lists the files whose paths have these words instead."),
        ...COUNTING,
      })
      .partial(),
  file: () =>
    z
      .strictObject({ useWorkingSet, secrets, team: flag.describe("Reads the file from the team index.") })
      .partial()
      .extend({ path: name.describe("The file to read.") }),
  push: () =>
    z
      .strictObject({
        repo: repo.describe(
          "The repository's name in the team index. The default is the path of its remote.",
        ),
        ref: revision.describe("The commit to push. The default is `HEAD`."),
        force: flag.describe("Pushes every file, even over a later commit or another repository."),
      })
      .partial(),
  removal: () => z.strictObject({ repo: repo.describe("The repository to remove from the team index.") }),
  setup: () =>
    z
      .strictObject({
        clients: z
          .array(oneOf(CLIENT_NAMES), "expected a list of clients")
          .readonly()
          .describe("The agents to set up. The default is those that are installed."),
        global: flag.describe("Changes the user's own settings, for every project."),
        remove: flag.describe("Undoes the set-up."),
        print: flag.describe("Returns the changes without writing them."),
      })
      .partial(),
  invalidate: () =>
    z
      .strictObject({
        files: names.describe("The files and folders to read again. The default is all of them."),
      })
      .partial(),
  workingSet: () =>
    z
      .strictObject({
        openFiles,
        cursor: cursor.describe("Where the cursor is."),
        unsaved: z
          .array(unsaved, "expected a list of files")
          .readonly()
          .describe("Unsaved text that stands in for these files."),
      })
      .partial(),
});

export type RequestKind = keyof typeof REQUESTS;
export type Request<Kind extends RequestKind> = z.input<(typeof REQUESTS)[Kind]>;
export type Parsed<Kind extends RequestKind> = z.output<(typeof REQUESTS)[Kind]>;

/** Cleans a task or a query, which is often pasted from a tool's output with colour codes. */
export function cleanTask(text: string): string {
  return stripVTControlCharacters(text).trim().toWellFormed();
}

export function parseRequest<Kind extends RequestKind>(kind: Kind, input: unknown): Parsed<Kind> {
  return parseWith(REQUESTS[kind], input) as Parsed<Kind>;
}

export function parseWith<Schema extends z.ZodObject>(schema: Schema, input: unknown): z.output<Schema> {
  // Compiling a parser takes longer than it saves on objects this small.
  const result = schema.safeParse(input, { jitless: true });
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  if (issue?.code !== "unrecognized_keys") {
    const field = issue?.path.findLast((key) => typeof key === "string");
    const message = `${field ?? "The request"}: ${issue?.message}.`;
    throw new RepobriefError("invalid_request", message, "Correct that value and try again.", {
      remedy: { action: "correct_field", value: field },
    });
  }
  const [key = ""] = issue.keys;
  const known = Object.keys((NESTED.get(issue.path[0]) ?? schema).shape);
  const guess = nearest(key, known);
  const hint = guess ? `Did you mean ${guess}?` : `The options are: ${known.join(", ")}.`;
  throw new RepobriefError("invalid_request", `${key} is not an option of this request.`, hint);
}
