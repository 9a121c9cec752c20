import { RepobriefError } from "../core/errors.js";
import { parseRange } from "../core/ranges.js";
import type { Run } from "../core/run.js";
import { largestFitting } from "../text/fitting.js";
import { leading } from "../text/truncation.js";
import { formatNumber, plural } from "../text/wording.js";
import type { Tokenizer } from "../tokens/tokenizer.js";
import { type Block, endLine, type Format, type Prompt, renderPrompt } from "./formats/format.js";
import type { PackFile } from "./plan/pack-file.js";

/** One of the texts of a pack that was split. It is a whole document in the pack's format. */
export interface PackPart {
  text: string;
  tokens: number;
}

interface SplitContext {
  /** The most tokens in a part. */
  limit: number;
  format: Format;
  tokenizer: Tokenizer;
  /** Returns the file that a block of source comes from. */
  fileAt(path: string): PackFile;
  run: Run;
}

/** One block, section or text of a prompt, under its own key. */
type Piece = Partial<Prompt>;
type Fits = (piece: Piece) => boolean;

/**
 * A placeholder for part numbers that are not yet known. It costs at least as
 * many tokens as the real numbers.
 */
const LARGEST_NUMBER = 888_888_888;
const LEAST_CONTENT_TOKENS = 100;

/**
 * Splits a prompt into parts, keeping its order. A file is cut only if no part could
 * hold it, and then between lines.
 */
export async function splitPrompt(prompt: Prompt, context: SplitContext): Promise<PackPart[]> {
  const { limit, format, tokenizer, run } = context;
  const partOf = (pieces: readonly Piece[], place: string): PackPart => {
    const text = renderPrompt(format, { ...joined(pieces), notice: endLine(prompt.notice ?? "") + place });
    return { text, tokens: tokenizer.count(text) };
  };
  const widest = describePlace(LARGEST_NUMBER - 1, LARGEST_NUMBER);
  const costOf = (...pieces: Piece[]): number => partOf(pieces, widest).tokens;
  const frame = costOf();
  if (limit < frame + LEAST_CONTENT_TOKENS) throw tooSmall(limit);

  const groups: Piece[][] = [];
  let [group, estimate] = [[] as Piece[], frame];
  // The costs of the pieces do not quite add up to the cost of the whole, so a part is counted before it is closed.
  const close = (): void => {
    let count = group.length;
    while (count > 1 && costOf(...group.slice(0, count)) > limit) count--;
    groups.push(group.splice(0, count));
    estimate = costOf(...group);
  };
  for (const piece of piecesOf(prompt, context, (each) => costOf(each) <= limit)) {
    await run.pause();
    const cost = costOf(piece) - frame;
    while (group.length > 0 && estimate + cost > limit) close();
    group.push(piece);
    estimate += cost;
  }
  while (group.length > 0) close();
  return groups.map((pieces, at) => partOf(pieces, describePlace(at + 1, groups.length)));
}

function describePlace(number: number, count: number): string {
  const place = `This is part ${formatNumber(number)} of ${formatNumber(count)}.`;
  return number < count ? `${place} Wait for the rest before you answer.` : place;
}

function* piecesOf(prompt: Prompt, context: SplitContext, fits: Fits): Generator<Piece> {
  const cut = (text: string | undefined, pieceOf: (text: string) => Piece): Piece[] =>
    text ? cutText(text, (each) => fits(pieceOf(each)), context).map(pieceOf) : [];
  function* source(key: "about" | "conventions" | "files"): Generator<Piece> {
    for (const whole of prompt[key])
      for (const block of cutSource(whole, (each) => fits({ [key]: [each] }), context))
        yield { [key]: [block] };
  }
  for (const section of prompt.sections)
    yield* cut(section.body, (body) => ({ sections: [{ ...section, body }] }));
  yield* cut(prompt.fileMap, (fileMap) => ({ fileMap }));
  yield* source("about");
  yield* cut(prompt.packages, (packages) => ({ packages }));
  yield* source("conventions");
  for (const block of prompt.codeMap) yield* cut(block.body, (body) => ({ codeMap: [{ ...block, body }] }));
  yield* source("files");
  for (const key of ["omitted", "guide", "plan", "task"] as const)
    yield* cut(prompt[key], (text) => ({ [key]: text }));
}

function joined(pieces: readonly Piece[]): Prompt {
  const blocks = (key: "about" | "conventions" | "codeMap" | "files"): Block[] =>
    pieces.flatMap((piece) => piece[key] ?? []);
  const text = (key: "fileMap" | "packages" | "omitted" | "guide" | "plan" | "task"): string =>
    pieces.map((piece) => piece[key] ?? "").join("");
  return {
    sections: pieces.flatMap(({ sections = [] }) => sections),
    fileMap: text("fileMap") || undefined,
    about: blocks("about"),
    packages: text("packages"),
    conventions: blocks("conventions"),
    codeMap: blocks("codeMap"),
    files: blocks("files"),
    omitted: text("omitted"),
    guide: text("guide"),
    plan: text("plan"),
    task: text("task"),
  };
}

/** Cuts a block of source into blocks that fit, each labelled with its lines. */
function* cutSource(block: Block, fits: (block: Block) => boolean, context: SplitContext): Generator<Block> {
  if (fits(block)) return yield block;
  const file = context.fileAt(block.path);
  const { startLine, endLine } = parseRange(block.lines ?? "") ?? file.lines.all;
  for (let line = startLine; line <= endLine; ) {
    const blockOf = (count: number): Block =>
      file.sourceBlock({ startLine: line, endLine: line + count - 1 });
    const count = largestFitting(endLine - line + 1, (each) => fits(blockOf(each)));
    const next = blockOf(Math.max(1, count));
    if (count > 0) yield next;
    else {
      context.run.warn("A line is longer than a part, so it goes on in the next.");
      for (const body of cutText(next.body, (each) => fits({ ...next, body: each }), context))
        yield { ...next, body };
    }
    line += Math.max(1, count);
  }
}

/** Cuts a text into pieces that fit, at line breaks where possible. */
function cutText(text: string, fits: (text: string) => boolean, { limit }: SplitContext): string[] {
  if (fits(text)) return [text];
  const pieces: string[] = [];
  for (let rest = text; rest !== ""; ) {
    const most = leading(
      rest,
      largestFitting(rest.length, (length) => fits(leading(rest, length))),
    );
    if (most === "") throw tooSmall(limit);
    const lines = most.slice(0, most.lastIndexOf("\n") + 1);
    const piece = most !== rest && lines !== "" && fits(lines) ? lines : most;
    pieces.push(piece);
    rest = rest.slice(piece.length);
  }
  return pieces;
}

function tooSmall(limit: number): RepobriefError {
  const message = `Parts of ${plural(limit, "token")} are too small to hold a heading and some code.`;
  return new RepobriefError("budget_too_small", message, "Give --split a larger number, such as 30k.");
}
