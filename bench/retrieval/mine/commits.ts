import { roleOf } from "../../../src/core/file-role.js";
import { runProgram } from "../../accuracy/programs.js";
import type { Case, Span } from "../cases.js";
import { taskOf } from "./messages.js";

interface Commit {
  id: string;
  parent: string;
  message: string;
  /** By status letter, as `git log --name-status` has them. */
  paths: { status: string; path: string }[];
}

const CODE =
  /\.([cm]?[jt]sx?|vue|svelte|py|rb|erb|php|phtml|twig|html|go|rs|java|kt|cs|cshtml|razor|swift|exs?|c|h|cpp|prisma)$/;
/** Translations and generated code change with a feature, and nobody has to find them. */
const DERIVED = /(^|\/)(locales?|lang|i18n|translations?|generated|gen|dist)\/|\.(min|pb|gen)\./;
const FILES = { least: 1, most: 7 };
const [MAX_SPANS, MAX_LINES] = [30, 120];
/** Single-file changes are the most common and teach the least, so only one in this many is taken. */
const SINGLE_FILE_STRIDE = 4;
const COMMITS_READ = 2000;

/** The latest commits of a clone that read as tasks, each labelled with the lines that it changed. */
export function mineCases(repo: string, clone: string, count: number): Case[] {
  const cases: Case[] = [];
  let singles = 0;
  for (const { id, parent, message, paths } of readLog(clone)) {
    const query = taskOf(message);
    const edited = (role: string): string[] =>
      paths.flatMap(({ status, path }) =>
        status === "M" && roleOf(path) === role && CODE.test(path) && !DERIVED.test(path) ? path : [],
      );
    const files = edited("source");
    if (!query || files.length < FILES.least || files.length > FILES.most) continue;
    if (files.length === 1 && singles++ % SINGLE_FILE_STRIDE !== 0) continue;
    const [spans, tests] = [changedLines(clone, parent, id, files), edited("test")];
    const lines = spans.reduce((total, { start, end }) => total + end - start + 1, 0);
    if (spans.length === 0 || spans.length > MAX_SPANS || lines > MAX_LINES) continue;
    cases.push({
      id: `${repo.replace("/", "__")}-${id.slice(0, 9)}`,
      repo,
      commit: parent,
      query,
      gold_files: files,
      gold_spans: spans,
      gold_tests: tests,
    });
    if (cases.length === count) break;
  }
  return cases;
}

function git(clone: string, args: readonly string[]): string {
  return runProgram(["git", "-c", "core.quotePath=false", ...args], clone);
}

function readLog(clone: string): Commit[] {
  const args = ["--no-merges", "--no-renames", "--name-status", "--format=%x01%H %P%x02%B%x02"];
  const entries = git(clone, ["log", `-${COMMITS_READ}`, ...args]).split("\x01");
  return entries.flatMap((entry): Commit[] => {
    const [ids = "", message = "", list = ""] = entry.split("\x02");
    const [id, parent] = ids.split(" ");
    const paths = Array.from(list.matchAll(/^(\w)\t(.+)$/gm), ([, status = "", path = ""]) => ({
      status,
      path,
    }));
    return id && parent ? [{ id, parent, message, paths }] : [];
  });
}

/** In the parent's numbering. An insertion's span is the line above it. */
function changedLines(clone: string, parent: string, id: string, files: readonly string[]): Span[] {
  const diff = git(clone, ["--literal-pathspecs", "diff", "-U0", "--no-prefix", parent, id, "--", ...files]);
  let path = "";
  return [...diff.matchAll(/^--- (.+?)\t?\n\+\+\+ |^@@ -(\d+)(?:,(\d+))? /gm)].flatMap(
    ([, file, first, length = "1"]): Span[] => {
      path = file ?? path;
      const start = Math.max(1, Number(first));
      return file ? [] : [{ path, start, end: start + Math.max(1, Number(length)) - 1 }];
    },
  );
}
