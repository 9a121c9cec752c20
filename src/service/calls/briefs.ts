import { type FixDetails, prepareFix } from "../../briefs/fix/fix.js";
import {
  type ImplementDetails,
  type IssueDetails,
  prepareImplement,
  prepareIssue,
  type RepositoryState,
} from "../../briefs/implement.js";
import { prepareReview, type ReviewDetails } from "../../briefs/review/review.js";
import type { Prepared } from "../../briefs/sections.js";
import { branchOf, changeSet, RECENT_COMMITS, recentCommits } from "../../builders/git-operations.js";
import { readNamedFile } from "../../builders/project.js";
import { toIssue } from "../../config/issue-schema.js";
import { toTarget } from "../../config/real-path.js";
import { required } from "../../core/collections.js";
import { RepobriefError } from "../../core/errors.js";
import type { Issue } from "../../core/issue.js";
import { findPath } from "../../core/lists.js";
import { qualifiedName } from "../../core/outline.js";
import { runLater } from "../../core/steps.js";
import type { FileDiff } from "../../diff/diff.js";
import { isNameable } from "../../graph/unit.js";
import type { LocalCorpus } from "../../indexer/local-corpus.js";
import { fetchIssue } from "../../issues/source.js";
import type { BriefContext } from "../../pack/plan/brief.js";
import { relatedIssues } from "../../retrieve/issues.js";
import { issueInFile } from "../../text/issue-file.js";
import { escapePattern } from "../../text/path-pattern.js";
import { shownPath } from "../../text/shown-path.js";
import { KEPT_BYTES } from "../../workspace/git/diff/diff.js";
import { withoutQuotedLines } from "../../workspace/quoted-lines.js";
import { loadComparison, loadDiff } from "../../workspace/review.js";
import { WorkingTree } from "../../workspace/working-tree.js";
import type { RequestContext } from "../request-context.js";
import { cleanTask, type Parsed } from "../requests.js";
import { type GeneratedContext, generateContext } from "./pack.js";

/** A pack, with the facts behind it as structured data. */
export interface BuiltContext<Details> extends GeneratedContext {
  details: Details;
}

/** How much of a diff is read: enough to fill the budget, up to a limit. */
const DIFF_LIMIT = { bytesPerToken: 16, most: 64 * 1024 * 1024 };
const MAX_OLD_FILES = 300;

export async function buildReview(
  context: RequestContext,
  request: Parsed<"review">,
): Promise<BuiltContext<ReviewDetails>> {
  const { root, run, settings } = context;
  const comparison = await loadComparison(root, request, context.resources);
  const { to, from, head } = comparison;
  // A diff never includes an editor's unsaved text.
  const scoping = { ...request, useWorkingSet: false };
  const basis = await context.corpus({
    ...scoping,
    ref: to === "working tree" ? undefined : head,
    isStaged: to === "staged",
  });
  const keptBytes = Math.min(
    DIFF_LIMIT.most,
    Math.max(KEPT_BYTES, (request.maxTokens ?? settings.selection.maxTokens) * DIFF_LIMIT.bytesPerToken),
  );
  const diff = await loadDiff(
    basis.corpus.fileSet,
    comparison,
    { keptBytes, encodings: settings.parsing.encodings },
    run,
  );
  const changes = await runLater(changeSet(basis.corpus.fileSet.rules, comparison, diff), run);
  const namesBefore = async (diffs: readonly FileDiff[]): Promise<string[]> => {
    if (!from || diffs.length === 0) return [];
    const paths = diffs.slice(0, MAX_OLD_FILES).map(({ path, oldPath = path }) => oldPath);
    const { git } = context.resources;
    const stamp = JSON.stringify([from, paths, settings.parsing]);
    const known = git.held<string[]>("names before", stamp);
    if (known) return known;
    const { corpus } = await context.corpus({ ...scoping, ref: from, only: paths });
    const outlines = await corpus.outlines(await corpus.files());
    const names = outlines.flatMap(({ symbols }) => symbols.filter(isNameable).map(qualifiedName));
    git.hold("names before", stamp, names);
    return names;
  };
  const hasConventions = request.conventions ?? true;
  return build(context, { ...scoping, conventions: false }, basis, (tools) =>
    prepareReview({ changes, namesBefore, hasConventions }, tools),
  );
}

export async function buildFix(
  context: RequestContext,
  request: Parsed<"fix">,
): Promise<BuiltContext<FixDetails>> {
  context.resources.consent.noteQuotedQuery();
  // The tool read the files on disk, so an editor's unsaved text is ignored by default.
  const scoping = { useWorkingSet: false, ...request, lineNumbers: request.lineNumbers ?? true };
  const basis = await context.corpus(scoping);
  const { fileSet } = basis.corpus;
  const { output, warnings } = await runLater(
    withoutQuotedLines(fileSet.rules, request.output, fileSet instanceof WorkingTree ? fileSet : undefined),
    context.run,
  );
  for (const warning of warnings) context.run.warn(warning);
  return build(context, scoping, basis, (tools) => prepareFix({ ...request, output }, context.root, tools));
}

export async function buildImplement(
  context: RequestContext,
  request: Parsed<"implement">,
): Promise<BuiltContext<ImplementDetails>> {
  const { taskFile } = request;
  if (taskFile) context.resources.consent.noteQuotedQuery();
  const basis = await context.corpus(request);
  const written = taskFile && (await readInput(context, basis.corpus, taskFile));
  const task = cleanTask([written, request.task].filter(Boolean).join("\n\n"));
  if (task === "")
    throw new RepobriefError(
      "invalid_request",
      "There is no task.",
      "Name a file that holds it, or give it as --task.",
    );
  const gitState = await gitStateOf(context, basis.corpus);
  const own = { conventions: true, ...(await excludingFile(taskFile, request, context, basis.corpus)), task };
  return build(context, own, basis, (tools) => prepareImplement(task, gitState, tools));
}

export async function buildIssue(
  context: RequestContext,
  request: Parsed<"issue">,
): Promise<BuiltContext<IssueDetails>> {
  context.resources.consent.noteQuotedQuery();
  const basis = await context.corpus(request);
  const issue = await issueOf(context, basis.corpus, request);
  const related = relatedIssues(
    context.resources.store.issuesFor(context.run.currentFolder),
    `${issue.title}\n${issue.body}`,
    issue.number,
  );
  const given = { ...(await gitStateOf(context, basis.corpus)), issue, related };
  return build(
    context,
    await excludingFile(request.issueFile, request, context, basis.corpus),
    basis,
    (tools) => prepareIssue(given, tools),
  );
}

async function build<Details>(
  context: RequestContext,
  request: Parsed<"context">,
  basis: { corpus: LocalCorpus; commit?: string },
  prepare: (tools: BriefContext) => Promise<Prepared<Details>>,
): Promise<BuiltContext<Details>> {
  let prepared: Prepared<Details> | undefined;
  const brief = async (tools: BriefContext): Promise<Prepared<Details>> => {
    prepared = await prepare(tools);
    return prepared;
  };
  const generated = await generateContext(context, request, { ...context.opened(basis), brief });
  return { ...generated, details: required(prepared, "the brief").details };
}

async function gitStateOf(
  { root, run }: RequestContext,
  { fileSet }: LocalCorpus,
): Promise<RepositoryState & { root: string }> {
  try {
    return {
      root,
      branch: await runLater(branchOf(root), run),
      commits: await runLater(recentCommits(fileSet.rules, RECENT_COMMITS), run),
    };
  } catch (error) {
    if (!(error instanceof RepobriefError && error.code === "git_failed")) throw error;
    run.warn(`The branch and the last commits are left out, because ${error.message}.`);
    return { root, commits: [] };
  }
}

async function issueOf(
  context: RequestContext,
  corpus: LocalCorpus,
  { issue, issueFile }: Parsed<"issue">,
): Promise<Issue> {
  if ((issue === undefined) === (issueFile === undefined))
    throw new RepobriefError(
      "invalid_request",
      "The request needs either `issue` or `issueFile`.",
      "Give one of them.",
    );
  if (issueFile)
    return toIssue(issueInFile(await readInput(context, corpus, issueFile), issueFile), issueFile);
  return typeof issue === "object" ? toIssue(issue, "The issue") : fetchIssue(context, `${issue}`);
}

async function readInput(
  { root, run, settings }: RequestContext,
  { fileSet }: LocalCorpus,
  named: string,
): Promise<string> {
  const path = toTarget(root, named);
  const { content, note } = await runLater(
    readNamedFile(fileSet.rules, path, settings.parsing.encodings),
    run,
  );
  if (note && content !== "") run.warn(`${shownPath(run, path)} ${note}.`);
  if (content.trim() !== "") return content;
  const code = note?.startsWith("is ignored") ? "path_excluded" : note ? "path_not_found" : "invalid_request";
  throw new RepobriefError(
    code,
    `${shownPath(run, path)} ${note ?? "is empty"}.`,
    "Name a text file that says what is to be done.",
  );
}

/** Excludes the file that holds the task, because it has all of the task's words and would be the best match. */
async function excludingFile<T extends Parsed<"context">>(
  named: string | undefined,
  request: T,
  { root }: RequestContext,
  corpus: LocalCorpus,
): Promise<T> {
  const path = named && toTarget(root, named);
  if (!path || !findPath(await corpus.files(), path)) return request;
  return {
    ...request,
    excludePatterns: [...(request.excludePatterns ?? []), `/${escapePattern(path)}`],
  };
}
