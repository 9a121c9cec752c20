import * as z from "zod";
import type { OPERATIONS } from "./operations.js";

// These schemas describe the main fields of each reply, for the OpenAPI document. Later releases may add fields.
const [text, number, flag, object] = [z.string(), z.number(), z.boolean(), z.looseObject];
const texts = z.array(text);
const lines = { startLine: number, endLine: number };
const skipped = z.array(object({ path: text, reason: text }));
const remedy = object({ action: text, value: text.optional(), advice: text.optional() });
const notices = z.array(object({ code: text, message: text, remedy: remedy.optional() }));
const remarks = { warnings: texts, notices: notices.optional(), unsavedFiles: texts.optional() };
const index = z.enum(["complete", "partial"]);
const repos = z.array(object({ name: text, commit: text, isLocal: flag }));
const hops = z.array(
  object({
    name: text.optional(),
    path: text,
    line: number,
    depth: number,
    kind: text,
    confidence: z.enum(["resolved", "guessed"]),
    from: object({ path: text, line: number, text }).optional(),
  }),
);
const languages = z.record(text, number);

const fileMap = {
  structure: z.array(
    object({
      name: text,
      path: text,
      type: z.enum(["file", "directory"]),
      selected: flag,
      size: number,
      children: z.array(object({})).optional(),
    }),
  ),
  totalFiles: number,
  selectedFiles: number,
  languages,
  sizeBytes: number,
  skipped,
};

const symbol = object({
  name: text,
  kind: text,
  signature: text,
  line: number,
  endLine: number,
  exported: flag,
});
const codeMap = { byFile: z.record(text, z.array(symbol)), totalSymbols: number };

const metrics = object({
  cacheHitRate: number,
  cacheHits: number,
  cacheMisses: number,
  avgParseTime: number,
  filesParsed: number,
  totalContextsGenerated: number,
  totalTokensPacked: number,
  totalSearches: number,
  avgContextTime: number,
  avgSearchTime: number,
});

const generated = object({
  text,
  fileMap: object(fileMap),
  codeMap: object(codeMap),
  selectedFiles: z.array(
    object({
      repo: text.optional(),
      path: text,
      content: text,
      language: text,
      tokens: number,
      ranges: z.array(object(lines)),
      reasons: texts,
    }),
  ),
  metadata: object({
    workspace: text,
    timestamp: number,
    totalTokens: number,
    tokenizer: text,
    index,
    repos: repos.optional(),
    flow: hops.optional(),
    omitted: skipped,
    skipped,
    ...remarks,
  }),
});
const briefReply = (details: z.ZodRawShape): z.ZodObject => generated.extend({ details: object(details) });
const commits = z.array(object({ id: text, author: text, date: text, subject: text, body: text }));
const issue = object({ number, title: text, labels: texts });
const work = { branch: text.optional(), commits, mentioned: texts };
const confidence = z.enum(["resolved", "guessed", "text"]);
const place = { name: text.optional(), path: text, line: number };
const neighbours = z.array(object({ ...place, confidence }));

export const REPLIES = {
  generate: generated.extend({ parts: z.array(object({ text, tokens: number })).optional() }),
  buildImplementation: briefReply(work),
  buildReview: briefReply({
    description: text,
    commits,
    changedFiles: z.array(
      object({ path: text, status: text, additions: number, deletions: number, binary: flag }),
    ),
    stats: object({ files: number, additions: number, deletions: number }),
    callers: z.array(object({ path: text, line: number, uses: text })),
    tests: z.array(object({ path: text })),
    forgotten: skipped,
  }),
  buildFix: briefReply({
    status: z.enum(["failed", "passed", "unknown"]),
    errors: z.array(
      object({
        tool: text,
        severity: z.enum(["error", "warning"]),
        message: text,
        file: text.optional(),
        line: number.optional(),
      }),
    ),
  }),
  buildIssue: briefReply({ ...work, issue, related: z.array(issue) }),
  search: object({
    text: text.optional(),
    results: z.array(
      object({
        id: text,
        repo: text.optional(),
        path: text,
        ...lines,
        chunkType: text,
        symbol: text.optional(),
        line: number,
        content: text,
        tokens: number,
        score: number,
      }),
    ),
    commits: z.array(object({})),
    issues: z.array(issue),
    flow: hops.optional(),
    tokenCount: number,
    latencyMs: number,
    repos: repos.optional(),
    index,
    ...remarks,
  }),
  grep: object({
    text: text.optional(),
    matches: z.array(object({ path: text, line: number, text })),
    files: texts,
    truncated: flag,
    repos: repos.optional(),
    skipped,
    ...remarks,
  }),
  fileMap: object({ text, ...fileMap, ...remarks }),
  codeMap: object({ text, ...codeMap, ...remarks }),
  refs: object({
    definitions: z.array(object({ path: text, line: number })),
    references: z.array(object({ path: text, line: number, kind: text, confidence })),
    tests: z.array(object({ path: text })),
    moreTests: number,
    unlisted: object({ omitted: number, namesakes: number, unreadFiles: number }),
    ...remarks,
  }),
  show: object({
    text,
    tokens: number,
    targets: z.array(
      object({
        target: text,
        path: text,
        name: text.optional(),
        ...lines,
        truncated: flag,
        callers: neighbours,
        callees: neighbours,
        implementations: neighbours,
        tests: neighbours,
      }),
    ),
    ambiguous: z.array(object({ target: text, candidates: z.array(object(place)) })),
    ...remarks,
  }),
  trace: object({ text, tokens: number, found: flag, hops, omitted: number, ...remarks }),
  invalidate: object({ workspace: text, files: number, warnings: texts }),
  workingSet: object({ workspace: text, openFiles: texts, unsavedFiles: texts, warnings: texts }),
  status: object({
    workspace: text,
    rootHash: text,
    state: z.enum(["empty", "stale", "current"]),
    files: number,
    pending: number,
    languages,
    ignoreFiles: texts,
    metrics,
    watch: object({ folders: number, isIndexing: flag, problem: text.optional() }),
    warnings: texts,
  }),
  metrics,
  team: object({ repos, hasKnn: flag, warnings: texts }),
  indexFiles: object({
    rootHash: text,
    files: number,
    parsed: number,
    reused: number,
    embedded: number,
    skipped,
    durationMs: number,
    warnings: texts,
  }),
  clearIndex: object({ workspace: text, warnings: texts }),
} satisfies Record<keyof typeof OPERATIONS, z.ZodObject>;

export const ERROR = object({ error: object({ code: text, message: text, hint: text }) });
