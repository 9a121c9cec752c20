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
  for (const symbol of symbols.filter(({ kind }) => isCallable(kind))) {
    page.measure("chunk-function", symbol.line === symbol.endLine ? symbol.line : rangeOf(symbol), 1);
    page.measure("chunk-branches", rangeOf(symbol), Math.log(symbol.complexity) / 3);
    page.measure("chunk-constructor", rangeOf(symbol), Number(CONSTRUCTOR.test(symbol.name)));
  }
  const first = imports[0];
  for (const chunk of chunks) {
    const text = lines.slice(chunk);
    page.measure("chunk-size", chunk, Math.log1p(text.length / 100) / 3);
    page.measure("chunk-header", chunk, Number(first !== undefined && coversLine([chunk], first.line)));
    page.measure("chunk-test", chunk, Number(chunk.type === "test"));
    const all = text.split("\n");
    page.measure("chunk-comment", chunk, all.filter((line) => COMMENT_LINE.test(line)).length / all.length);
  }
}
