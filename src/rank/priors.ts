import { chunkTypeOf } from "../core/chunk-type.js";
import type { FromFolder } from "../core/current-folder.js";
import { roleOf } from "../core/file-role.js";
import type { CorpusFile } from "../core/files.js";
import { CHUNK_TYPES } from "../core/outline.js";
import { isWithin } from "../core/paths.js";
import { ownPath } from "../core/team-paths.js";
import { languageOf } from "../outline/languages.js";
import type { CandidateFile } from "../retrieve/candidate-file.js";
import type { Findings } from "../retrieve/findings.js";
import { branchingOf } from "../retrieve/keyword/words.js";
import type { Intent } from "../retrieve/query/intent.js";
import { type FileSignal, SIGNALS } from "../retrieve/signals.js";
import { pathPostings } from "../snapshot/path-index.js";

const NOT_CODE = /^(text|json|yaml|toml|xml|ini|html|css|scss|less|cmake|makefile|dockerfile|latex|batch)$/;
const TEMPLATE = /(^|\/)(templates?|views?|partials|layouts)\/.*\.html?$|\.component\.html$/i;
const TOOLING = /^(scripts?|tools?|build|dist|ci|contrib|\.[^/]+)\//;
const DECLARATIONS = /\.(d\.[cm]?ts|pyi)$/;
const STORED_TEST_TYPE = CHUNK_TYPES.indexOf("test") + 1;

/** Indexes files by the signals that their paths imply. Files that are not code also get `asked-TYPE`. */
const BY_KIND = pathPostings("prior signals", (path) => {
  const [role, isNotCode] = [roleOf(path), NOT_CODE.test(languageOf(path))];
  const keys = role === "doc" || isNotCode ? [`asked-${chunkTypeOf(path, {})}`] : [];
  if (role !== "source") return [...keys, role === "data" ? "not-code" : role];
  if (isNotCode) keys.push(TEMPLATE.test(path) ? "template" : "not-code");
  if (TOOLING.test(ownPath(path))) keys.push("tooling");
  if (DECLARATIONS.test(path)) keys.push("declarations");
  return keys;
});

/** Measures the signals for each file's kind, from its path. Call it after `measureModifiers`. */
export function measurePaths(
  findings: Findings,
  { wantsTests, wantsDocs, asksFor }: Intent,
  { currentFolder = "" }: FromFolder,
): void {
  // If the user works in an example or among the scripts, the files there get no penalty for their kind.
  const inside = `${currentFolder}/x`;
  const ownKind =
    currentFolder && (roleOf(inside) === "source" && TOOLING.test(inside) ? "tooling" : roleOf(inside));
  const filesWith = (signal: FileSignal): Int32Array => {
    const ids = findings.table.paths.filesWith(BY_KIND, signal);
    return signal === ownKind
      ? ids.filter((id) => !isWithin(findings.table.at(id).path, currentFolder))
      : ids;
  };
  // A script without an extension is code, although its path does not show that.
  const isScript = ({ path, language }: CorpusFile): boolean =>
    !NOT_CODE.test(language) && languageOf(path) === "text" && roleOf(path) === "source";
  findings.setFlags(
    "not-code",
    filesWith("not-code").filter((id) => !isScript(findings.table.at(id))),
  );
  for (const signal of ["template", "tooling", "declarations"] as const)
    findings.setFlags(signal, filesWith(signal));
  if (asksFor) findings.setFlags(`asked-${asksFor}`, filesWith(`asked-${asksFor}`));

  for (const [role, kind, isWanted] of [
    ["test", "test", wantsTests],
    ["doc", "doc", wantsDocs],
    ["example", "doc", wantsDocs],
  ] as const) {
    // The test and the document of a target are wanted, whatever the query's words.
    const [ids, ofTarget] = [filesWith(role), findings.columns.get(`target-${kind}`)];
    const markIfWanted = (id: number): boolean => {
      const value = isWanted ? 1 : (ofTarget?.at(id) ?? 0);
      findings.measureAt(`wanted-${kind}`, id, value);
      return value > 0;
    };
    findings.setFlags(role, isWanted || ofTarget ? ids.filter((id) => !markIfWanted(id)) : ids);
  }
}

const SELF_MEASURED = Object.entries(SIGNALS).flatMap(([name, { measure }]) =>
  measure ? [{ name: name as FileSignal, measure }] : [],
);

/** Measures the signals that have a `measure` function in their definition. */
export function measureFilePriors(findings: Findings, { id, file, features }: CandidateFile): void {
  for (const { name, measure } of SELF_MEASURED) findings.measureAt(name, id, measure(features, file.path));
}

/** Measures the signals of a file's chunks that do not depend on the query. */
export function measureChunkPriors(candidate: CandidateFile): void {
  const { features } = candidate;
  const { chunkLengths, chunkTypes } = features.columns;
  const sizes = candidate.column("chunk-size");
  const comments = candidate.column("chunk-comment");
  const branches = candidate.column("chunk-branches");
  for (let at = 0; at < sizes.length; at++) {
    sizes[at] = Math.log1p((chunkLengths[at] as number) / 100) / 3;
    comments[at] = features.commentShareOf(at);
    branches[at] = branchingOf(features, at);
    if (chunkTypes[at] === STORED_TEST_TYPE) candidate.column("chunk-test")[at] = 1;
  }
  if (features.importLine > 0) candidate.measure("chunk-header", features.importLine, 1);
}
