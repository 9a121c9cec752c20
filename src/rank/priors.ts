import { maxOf, sum } from "../core/collections.js";
import type { CorpusFile } from "../core/corpus.js";
import { type FileRole, roleOf } from "../core/file-role.js";
import { isCallable, rangeOf } from "../core/outline.js";
import { depthOf, isFolderFile } from "../core/paths.js";
import { coversLine } from "../core/ranges.js";
import type { Findings } from "../retrieve/findings.js";
import type { Page } from "../retrieve/page.js";
import type { Query } from "../retrieve/query/query.js";
import type { FileSignal } from "../retrieve/signals.js";

const NOT_CODE = /^(text|json|yaml|toml|xml|ini|html|css|scss|less|cmake|makefile|dockerfile|latex|batch)$/;
const INTERNAL = /(^|\/)(_?internals?|private|detail|impl|compat|legacy|deprecated)\//i;
const TOOLING = /^(scripts?|tools?|build|dist|ci|contrib|\.[^/]+)\//;
const CONSTRUCTOR = /^(__init__|__new__|constructor|new|init|initialize|__construct)$/;
const COMMENT_LINE = /^\s*(\/\/|\/?\*|#(?![a-z[])|--|>>>)/;
const TINY_BYTES = 1000;

/** What a file's path and size say, whatever the query. */
export function measureFile(findings: Findings, file: CorpusFile, query: Query): void {
  const { path, size, language } = file;
  const role = roleOf(path);
  const roleSignal = signalOfRole(role, query);
  if (roleSignal) findings.measure(roleSignal, path, 1);
  findings.measure("not-code", path, Number(role === "source" && NOT_CODE.test(language)));
  findings.measure("size", path, Math.log1p(size / 8) / 8);
  findings.measure("tiny", path, 1 - size / TINY_BYTES);
  findings.measure("depth", path, Math.log(depthOf(path)));
  findings.measure("folder-file", path, Number(isFolderFile(path)));
  findings.measure("tooling", path, Number(role === "source" && TOOLING.test(path)));
  findings.measure("declarations", path, Number(/\.(d\.[cm]?ts|pyi)$/.test(path)));
  findings.measure("internal", path, Number(INTERNAL.test(path)));
}

function signalOfRole(role: FileRole, { wantsTests, wantsDocs }: Query): FileSignal | undefined {
  if (role === "test") return wantsTests ? "wanted-test" : role;
  if (role === "doc" || role === "example") return wantsDocs ? "wanted-doc" : role;
  return role === "data" ? role : undefined;
}

/** What kind of code each chunk is, whatever the query. */
export function measureChunks(findings: Findings, page: Page): void {
  const { outline, lines, file } = page;
  const { chunks, symbols, imports } = outline;
  findings.measure("no-symbols", file.path, Number(symbols.length === 0));
  const words = page.column("chunk-all");
  const bestWords = maxOf(words) || 1;
  findings.measure(
    "branches",
    file.path,
    Math.log1p(sum(symbols, ({ kind, complexity }) => (isCallable(kind) ? complexity - 1 : 0))) / 5,
  );
  page.measure("chunk-first", 1, 1);
  page.measure("chunk-last", lines.count, 1);
  for (const [at, chunk] of chunks.entries())
    page.measure("chunk-near", chunk, ((words[at - 1] ?? 0) + (words[at + 1] ?? 0)) / 2 / bestWords);
  let isInString = false;
  let [comments, total] = [0, 0];
  for (const symbol of symbols.filter(({ kind }) => isCallable(kind))) {
    page.measure("chunk-function", symbol.line === symbol.endLine ? symbol.line : rangeOf(symbol), 1);
    page.measure("chunk-branches", rangeOf(symbol), Math.log(symbol.complexity) / 3);
    page.measure("chunk-function-size", rangeOf(symbol), Math.log1p(symbol.endLine - symbol.line) / 4);
    page.measure("chunk-private", rangeOf(symbol), Number(!symbol.exported));
    const own = page
      .column("chunk-all")
      .subarray(page.chunkAt(rangeOf(symbol).startLine), page.chunkAt(symbol.endLine) + 1);
    page.measure("chunk-function-all", rangeOf(symbol), maxOf(own) / bestWords);
    page.measure("chunk-constructor", rangeOf(symbol), Number(CONSTRUCTOR.test(symbol.name)));
  }
  const first = imports[0];
  for (const chunk of chunks) {
    const text = lines.slice(chunk);
    page.measure("chunk-size", chunk, Math.log1p(text.length / 100) / 3);
    page.measure("chunk-header", chunk, Number(first !== undefined && coversLine([chunk], first.line)));
    page.measure("chunk-test", chunk, Number(chunk.type === "test"));
    const all = text.split("\n");
    const quoted = all.filter((line) => {
      if (line.split('"""').length === 2) isInString = !isInString;
      return isInString;
    }).length;
    const commented = all.filter((line) => COMMENT_LINE.test(line)).length;
    page.measure("chunk-docstring", chunk, quoted / all.length);
    page.measure("chunk-comment", chunk, commented / all.length);
    comments += commented + quoted;
    total += all.length;
  }
  findings.measure("commented", file.path, comments / total);
}
