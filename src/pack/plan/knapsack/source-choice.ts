import { getOrCreate, sum } from "../../../core/collections.js";
import { mergeRanges, subtractRanges } from "../../../core/ranges.js";
import type { KeyWords } from "../../../retrieve/query/key-words.js";
import { excerptOfLine, MAX_LINE_LENGTH } from "../../../text/truncation.js";
import type { PackFileLoader } from "../pack-file.js";
import type { InclusionRequest, Plan } from "../plan.js";
import { baseRate, baseValue, type Candidate, type Piece, pieceAt } from "./candidates.js";
import { Copies } from "./copies.js";
import type { Diversity } from "./diversity.js";
import { addSlices, enclosingOf, type Span, spansOf } from "./spans.js";
import type { Tuning } from "./tuning.js";

/** The states of a piece. `COPIED` means that another file shows the same text, or that the caller has it. */
const [OPEN, SHOWN, COPIED] = [0, 1, 2];

/** A file's best span, and its value per token when it was last computed. */
interface BestSpan {
  candidate: Candidate;
  /** The spans that have not been tried. */
  spans: Span[];
  span: Span | undefined;
  rate: number;
}

/** After this many spans have cost more than their estimates and not fitted, the room is used up. */
const MAX_MISSES = 30;
const LEAST_EXCERPT_LENGTH = 80;

/** Chooses source greedily, by value per token. */
export class SourceChoice {
  readonly copies: Copies;
  /** For each file, the state of each piece. */
  readonly #states = new Map<Candidate, Uint8Array>();
  readonly #spans = new Map<Candidate, Span[]>();

  constructor(
    private readonly plan: Plan,
    private readonly input: { candidates: readonly Candidate[]; loader: PackFileLoader },
    private readonly diversity: Diversity,
    private readonly tuning: Tuning,
  ) {
    this.copies = new Copies(plan, tuning.leastCopyCharacters);
    for (const candidate of input.candidates) {
      const states = new Uint8Array(candidate.pieces.length);
      this.#states.set(candidate, states);
      const known = plan.known.rangesOf(candidate.file.path);
      for (const piece of known.length > 0 ? candidate.pieces : [])
        if (subtractRanges(piece, known).length === 0) states[piece.index] = COPIED;
      const entry = plan.entries.get(candidate.file.path);
      for (const piece of entry?.ranges.length ? candidate.pieces : [])
        if (entry && subtractRanges(piece, entry.ranges).length === 0) this.#note(candidate, piece);
    }
  }

  /** Adds the best piece of the best file, cut if necessary. Even part of it is worth more than a worse piece. */
  async addBest(limit: number, words: KeyWords): Promise<void> {
    const { plan } = this;
    const [candidate] = this.input.candidates;
    if (!candidate?.pieces[0]) return;
    const best = candidate.pieces.reduce((a, b) => (baseValue(b) > baseValue(a) ? b : a));
    const excerptTokens = MAX_LINE_LENGTH / this.tuning.charactersPerToken;
    const isLongLine = best.startLine === best.endLine && best.tokens > excerptTokens;
    const rate = baseRate(isLongLine ? { ...best, tokens: excerptTokens } : best, this.tuning);
    const isPadding = plan.entries.size > 0 && rate < this.tuning.leastRate;
    if (isPadding || (await this.#take(candidate, [best], limit))) return;
    const inclusion = await this.#open(candidate);
    plan.addSignatures(inclusion, enclosingOf(inclusion.packFile, [best]), (plan.used + limit) / 2);
    // A token is seldom less than a character, so this many characters fit.
    const length = Math.min(MAX_LINE_LENGTH, limit - plan.used);
    if (isLongLine && length >= LEAST_EXCERPT_LENGTH)
      inclusion.packFile.shortenLine(best.startLine, (line) =>
        excerptOfLine(line, length, (text) => words.weigh(text)),
      );
    plan.addLeadingLines(inclusion, best, limit);
    for (const range of plan.rangesOf(candidate)) this.copies.note(inclusion.packFile, range);
  }

  /** Adds the best span of any file, again and again, until none fits or the rest would be padding. */
  async fill(limit: number): Promise<void> {
    const bests = this.input.candidates.map((candidate): BestSpan => {
      const spans = getOrCreate(this.#spans, candidate, () => spansOf(candidate, this.tuning));
      return { candidate, spans: [...spans], span: undefined, rate: Infinity };
    });
    for (let misses = 0; bests.length > 0 && misses < MAX_MISSES; ) {
      const best = bests.reduce((a, b) => (b.rate > a.rate ? b : a));
      const known = best.rate;
      if (known < this.tuning.leastRate) return;
      // Choices in other files can only lower a rate, so a span whose rate is unchanged is still the best.
      this.#revalue(best, limit - this.plan.used);
      const { candidate, span, rate } = best;
      if (!span || rate < known) continue;
      if (!(await this.#take(candidate, candidate.pieces.slice(span.from, span.to), limit))) misses++;
      best.spans.splice(best.spans.indexOf(span), 1);
      best.rate = Infinity;
    }
  }

  /** Shows the gaps that cost little more than the labels around them. */
  async closeGaps(limit: number): Promise<void> {
    for (const candidate of this.input.candidates) {
      const entry = this.plan.entries.get(candidate.file.path);
      for (const gap of entry?.ranges.length ? subtractRanges(entry.packFile.lines.all, entry.ranges) : []) {
        const all = candidate.pieces;
        const pieces = all.slice(pieceAt(all, gap.startLine), pieceAt(all, gap.endLine) + 1);
        if (sum(pieces, ({ tokens }) => tokens) <= this.tuning.gapTokens)
          await this.#take(candidate, pieces, limit);
      }
    }
  }

  #revalue(best: BestSpan, room: number): void {
    const { plan, diversity, tuning } = this;
    const { candidate } = best;
    best.rate = 0;
    best.span = undefined;
    if (!plan.admits(candidate.file.path) || this.copies.identicalTo(candidate)) return;
    const { pieces } = candidate;
    const states = this.#statesOf(candidate);
    const damping = diversity.dampingOf(candidate);
    const opening = plan.rangesOf(candidate).length > 0 ? 0 : tuning.fileTokens;
    const values = new Float64Array(pieces.length);
    for (const piece of pieces)
      if (states[piece.index] === OPEN)
        values[piece.index] =
          Math.max(piece.value * damping, piece.floor) + diversity.noveltyOf(candidate, piece);
    for (const span of best.spans) {
      let value = span.bonus * damping;
      let tokens = 0;
      for (let index = span.from; index < span.to && tokens <= room; index++) {
        if (states[index] !== OPEN) continue;
        value += values[index] as number;
        tokens += (pieces[index] as Piece).tokens;
      }
      if (tokens === 0 || tokens > room) continue;
      // A span makes a new slice, lengthens one, or joins several into one.
      let slices = 1;
      const last = Math.min(span.to, states.length - 1);
      for (let index = Math.max(0, span.from - 1), wasShown = false; index <= last; index++) {
        const isShown = states[index] === SHOWN;
        if (isShown && !wasShown) slices--;
        wasShown = isShown;
      }
      const rate = value / Math.max(1, tokens + slices * tuning.sliceTokens + opening);
      if (rate <= best.rate) continue;
      best.span = span;
      best.rate = rate;
    }
  }

  /** Adds pieces to the plan. Returns whether all are now shown, here or in a file with the same text. */
  async #take(candidate: Candidate, pieces: readonly Piece[], limit: number): Promise<boolean> {
    const [inclusion, states] = [await this.#open(candidate), this.#statesOf(candidate)];
    for (const piece of pieces)
      if (states[piece.index] === OPEN && this.copies.originalOf(inclusion.packFile, piece))
        states[piece.index] = COPIED;
    const wanted = pieces.filter(({ index }) => states[index] === OPEN);
    const isApart = wanted.every(({ index }) => states[index - 1] !== SHOWN && states[index + 1] !== SHOWN);
    // A slice that held only comments would be a label over nothing.
    if (isApart && wanted.every((piece) => inclusion.packFile.isEmptied(piece))) return true;
    if (wanted.length > 0 && !addSlices(this.plan, inclusion, mergeRanges(wanted), limit)) return false;
    for (const piece of wanted) {
      this.#note(candidate, piece);
      this.copies.note(inclusion.packFile, piece);
    }
    return true;
  }

  async #open(candidate: Candidate): Promise<InclusionRequest> {
    return { packFile: await this.input.loader.open(candidate.file), reasons: candidate.reasons() };
  }

  #statesOf(candidate: Candidate): Uint8Array {
    return this.#states.get(candidate) as Uint8Array;
  }

  #note(candidate: Candidate, piece: Piece): void {
    this.#statesOf(candidate)[piece.index] = SHOWN;
    this.diversity.note(candidate, piece);
  }
}
