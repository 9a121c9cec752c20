import { getOrCreate, groupBy } from "../../core/collections.js";
import type { Skip } from "../../core/files.js";
import { findPath } from "../../core/lists.js";
import { byCommand } from "../../core/notice.js";
import { qualifiedName, type SymbolKind } from "../../core/outline.js";
import { byPath } from "../../core/paths.js";
import type { Run } from "../../core/run.js";
import { type Confidence, keyOf, type Mention, type Place } from "../../graph/graph.js";
import { MAX_CANDIDATES } from "../../graph/guesses.js";
import { symbolsOf, type Unit } from "../../graph/unit.js";
import { type SecretFinding, SecretGuard, type SecretMode } from "../../secrets/guard.js";
import { findSecrets, type SecretMatch } from "../../secrets/secrets.js";
import type { Corpus } from "../../snapshot/corpus.js";
import { type FileLookup, Symbols } from "../../snapshot/symbols.js";
import { encodingWarnings } from "../../text/encodings.js";
import { Lines, shorten } from "../../text/lines.js";
import { plural } from "../../text/wording.js";
import { declaringLine, INHERITS } from "./declarations.js";
import { reach, type Step } from "./reach.js";
import { isRunnable, type RelatedFile, relatedFiles } from "./related.js";
import { findSubjects } from "./subjects.js";
import { findUnlinked, type TextCounts, type TextMatch } from "./unlinked.js";

export interface RefsRequest {
  target: string;
  uses: boolean;
  tests: boolean;
  depth: number;
  /** Lifts the limits on text matches and on tests. */
  all: boolean;
  secrets: SecretMode;
}

export interface Definition {
  path: string;
  line: number;
  kind: SymbolKind | "file";
  /** The qualified name. It is absent for a file. */
  name?: string;
  signature?: string;
}

/** A mention or, with `uses`, the definition of what is mentioned. */
export interface Reference {
  path: string;
  line: number;
  kind: Mention["kind"] | TextMatch["kind"];
  /**
   * `text` means that the name occurs there but could not be linked. Such
   * references come last, likeliest first.
   */
  confidence: Confidence | "text";
  /** The depth is 1 for direct references, 2 for references to those, and so on. */
  depth: number;
  /** The referring and the referenced code, each as `path` or `path#Name`. */
  from: string;
  to: string;
  /** The member of an interface or a base class that the code names, where `to` implements it. */
  through?: string;
  /** The line of code or, with `uses`, the signature. */
  text: string;
}

export interface References {
  /** Whether the name has several meanings. `definitions` then lists the candidates. */
  ambiguous: boolean;
  definitions: Definition[];
  references: Reference[];
  /** Counts the lines and files that contain or may contain the name but are not listed as references. */
  unlisted: TextCounts;
  /** The related tests, most specific first. */
  tests: RelatedFile[];
  /** The number of further tests that may reach the target. */
  moreTests: number;
  docs: RelatedFile[];
  skipped: Skip[];
  secrets: SecretFinding[];
}

const MAX_TEXT = 160;
/** After this many mentions a walk has reached hubs, and the tests beyond them are about something else. */
const MAX_STEPS_TO_TESTS = 2000;
const MAX_TEXT_MATCHES = { any: 20, tests: 100 };

/** Finds the users of a symbol or file or, with `uses`, what it uses. */
export async function findReferences(corpus: Corpus, request: RefsRequest, run: Run): Promise<References> {
  const guard = new SecretGuard(request.secrets);
  const all = await corpus.files();
  const files: FileLookup = { get: (path) => findPath(all, path) };
  const symbols = new Symbols(corpus, files);
  const graph = await corpus.graph();
  const { subjects, isAmbiguous } = await findSubjects(request.target, { corpus, graph, symbols });
  const followed = isAmbiguous && subjects.length > MAX_CANDIDATES ? [] : subjects;
  const start = followed.flatMap(({ places }) => places);
  const maxSteps = request.tests && !request.all ? MAX_STEPS_TO_TESTS : undefined;
  const options = { maxDepth: request.depth, isForward: request.uses, maxSteps };
  const { steps, unplaced, isCut } = await reach(
    isAmbiguous ? followed.map(({ places }) => places) : [start],
    { graph, symbols },
    options,
  );
  if (isCut)
    run.warn({
      code: "partly_searched",
      message: `The way to the tests was followed for ${plural(steps.at(-1)?.depth ?? 1, "step")} only, since so much uses the target.`,
      remedy: byCommand("--all goes on."),
    });
  if (unplaced > 0)
    run.warn(
      `Not linked: ${plural(unplaced, "mention")} by name alone, where over ${MAX_CANDIDATES} symbols could be meant.`,
    );

  const { matches, ...unlisted } = await findUnlinked(
    request.uses ? [] : followed.map(({ place }) => place),
    steps,
    { corpus, graph, symbols, run },
    request.all ? Number.POSITIVE_INFINITY : MAX_TEXT_MATCHES[request.tests ? "tests" : "any"],
    (file) => !request.tests || isRunnable(file, graph),
  );
  const asText = matches.flatMap(({ kind, within }) => (kind === "comment" ? [] : within));
  const related = request.uses
    ? { tests: [], worthRunning: 0, docs: [] }
    : relatedFiles(start, steps, { files, graph, symbols }, request.tests, asText);
  const tests = request.all ? related.tests : related.tests.slice(0, related.worthRunning);
  const testPaths = new Set(tests.map(({ path }) => path));
  const isShown = ({ within }: { within: Place }): boolean => !request.tests || testPaths.has(within.path);
  const linked = request.uses ? describeUses(steps, symbols) : describeUsers(steps.filter(isShown), symbols);
  const references = [...linked, ...matches.filter(isShown).map((match) => describeMatch(match, symbols))];
  const definitions = subjects.flatMap(({ place }) => definitionsAt(place, symbols));

  for (const [path, inside] of groupBy(request.uses ? [] : references, (each) => each.path)) {
    await run.pause();
    quoteLines(inside, symbols.unit(path), await corpus.text({ repo: "", path }), guard);
  }
  const clean = async (text: string, { path, line }: { path: string; line: number }): Promise<string> => {
    const read = (): Promise<string> => corpus.text({ repo: "", path });
    await guard.checkExcerpt(path, text, { startLine: line, endLine: Number.POSITIVE_INFINITY }, read);
    return guard.cleanExcerpt(text, read);
  };
  for (const each of request.uses ? references : []) each.text = await clean(each.text, each);
  const labels = new Map<string, string>();
  const cleanLabel = (label: string): string => getOrCreate(labels, label, () => guard.clean(label));
  for (const each of references) {
    [each.from, each.to] = [cleanLabel(each.from), cleanLabel(each.to)];
    if (each.through) each.through = cleanLabel(each.through);
  }
  for (const each of definitions) {
    each.signature &&= await clean(each.signature, each);
    each.name &&= guard.clean(each.name);
  }
  const quoted = [...definitions, ...references].flatMap(({ path }) => files.get(path) ?? []);
  for (const warning of encodingWarnings(quoted, run)) run.warn(warning);
  return {
    ambiguous: isAmbiguous,
    definitions,
    references: [
      ...linked.sort((a, b) => a.depth - b.depth || byPath(a, b) || a.line - b.line),
      ...references.slice(linked.length),
    ],
    unlisted,
    tests,
    moreTests: related.tests.length - tests.length,
    docs: related.docs,
    skipped: [...(await corpus.skipped())],
    secrets: guard.report(run),
  };
}

function definitionsAt(place: Place, symbols: Symbols): Definition[] {
  const { path } = place;
  if (place.symbol === undefined) return [{ path, line: 1, kind: "file" }];
  return symbols.allAt(place).map((each) => ({
    path,
    line: each.line,
    kind: each.kind,
    name: qualifiedName(each),
    signature: each.signature,
  }));
}

function describe(
  { kind, confidence, depth, within, target, through }: Step,
  symbols: Symbols,
): Omit<Reference, "path" | "line" | "text"> {
  const [from, to] = [labelOf(within, symbols), labelOf(target, symbols)];
  return { kind, confidence, depth, from, to, ...(through && { through: labelOf(through, symbols) }) };
}

function describeMatch({ line, kind, within, target }: TextMatch, symbols: Symbols): Reference {
  const [from, to] = [labelOf(within, symbols), labelOf(target, symbols)];
  return { path: within.path, line, kind, confidence: "text", depth: 1, from, to, text: "" };
}

function labelOf(place: Place, symbols: Symbols): string {
  const name = symbols.nameOf(place);
  return name === undefined ? place.path : `${place.path}#${name}`;
}

/** If an import names symbols of a file, the separate step for the file itself is dropped. */
function withoutCoveredImports(steps: readonly Step[]): Step[] {
  const siteOf = ({ within, line, target }: Step): string => `${line} ${within.path}\0${target.path}`;
  const covered = new Set(steps.filter(({ target }) => target.symbol !== undefined).map(siteOf));
  return steps.filter((step) => step.target.symbol !== undefined || !covered.has(siteOf(step)));
}

function describeUsers(steps: readonly Step[], symbols: Symbols): Reference[] {
  return withoutCoveredImports(steps).map((step) => ({
    path: step.within.path,
    line: step.line,
    ...describe(step, symbols),
    text: "",
  }));
}

/** Describes each used symbol once, by its most informative mention. */
function describeUses(steps: readonly Step[], symbols: Symbols): Reference[] {
  const rank = ({ depth, confidence, kind }: Step): number =>
    4 * depth + 2 * Number(confidence === "guessed") + Number(kind === "import");
  const byTarget = groupBy(withoutCoveredImports(steps), ({ target }) => keyOf(target));
  return Array.from(byTarget.values(), (group) => {
    const step = group.reduce((best, each) => (rank(each) < rank(best) ? each : best));
    const { line = 1, signature = "" } = symbols.at(step.target) ?? {};
    return { path: step.target.path, line, ...describe(step, symbols), text: signature };
  });
}

/** Caches each file's secrets for as long as its unit is in memory. */
const knownSecrets = new WeakMap<Unit, SecretMatch[]>();

function quoteLines(references: readonly Reference[], unit: Unit, text: string, guard: SecretGuard): void {
  const secrets = knownSecrets.get(unit) ?? findSecrets(text);
  knownSecrets.set(unit, secrets);
  const lines = new Lines(secrets.length > 0 ? guard.clean(text) : text);
  const textAt = (line: number): string => lines.slice({ startLine: line, endLine: line }).trim();
  for (const each of references) {
    if (each.kind === "import") each.line = lineOfName(each, textAt);
    // An inheritance mention is recorded at the symbol's first line, which may be an annotation.
    const subtype = INHERITS.test(each.kind) && unit.entities.get(each.from.slice(unit.path.length + 1));
    const symbol = subtype && symbolsOf(subtype).find(({ line }) => line === each.line);
    if (symbol) each.line = declaringLine(symbol, lines);
    each.text = shorten(textAt(each.line), MAX_TEXT);
  }
  const ranges = references.map(({ line }) => ({ startLine: line, endLine: line }));
  guard.checkFound(unit.path, secrets, ranges);
}

/**
 * Finds the line of an imported name. An import is recorded at its first line, but may list names below it.
 */
function lineOfName({ line: first, to }: Reference, textAt: (line: number) => string): number {
  const name = to.split(/[#.]/).at(-1) ?? "";
  for (let line = first; ; line++) {
    const text = textAt(line);
    if (text.split(/[^\p{L}\p{N}_$]+/u).includes(name)) return line;
    if (!/[{(,]$/.test(text)) return first;
  }
}
