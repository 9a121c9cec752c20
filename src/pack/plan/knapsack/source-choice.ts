import { getOrCreate, sum } from "../../../core/collections.js";
import { mergeRanges, subtractRanges } from "../../../core/ranges.js";
import type { Plan, Wish } from "../plan.js";
import type { Sheet, Sheets } from "../sheet.js";
import { Copies } from "./copies.js";
import { addSlices, enclosingOf, type Form, formsOf } from "./forms.js";
import { type Piece, type Prospect, pieceAt, plainRate, plainValue } from "./prospects.js";
import type { Tuning } from "./tuning.js";
import type { Variety } from "./variety.js";

/** What has become of a piece. A copied piece is in view in another file. */
const [OPEN, SHOWN, COPIED] = [0, 1, 2];

/** A file's best form, and its value for each token when that was last worked out. */
interface Offer {
  prospect: Prospect;
  /** The forms that have not been tried. */
  forms: Form[];
  form: Form | undefined;
  rate: number;
}

/** After this many forms have cost more than their estimates and not fitted, the room is used up. */
const MAX_MISSES = 30;

/** Chooses source greedily, by value for each token. */
export class SourceChoice {
  readonly copies: Copies;
  /** For each file, the state of each piece. */
  readonly #states = new Map<Prospect, Uint8Array>();
  readonly #forms = new Map<Prospect, Form[]>();

  constructor(
    private readonly plan: Plan,
    private readonly material: { prospects: readonly Prospect[]; sheets: Sheets },
    private readonly variety: Variety,
    private readonly tuning: Tuning,
  ) {
    this.copies = new Copies(plan, tuning.leastCopyCharacters);
    for (const prospect of material.prospects) {
      this.#states.set(prospect, new Uint8Array(prospect.pieces.length));
      const entry = plan.entries.get(prospect.file.path);
      for (const piece of entry?.ranges.length ? prospect.pieces : [])
        if (entry && subtractRanges(piece, entry.ranges).length === 0)
          this.#note(prospect, piece, entry.sheet);
    }
  }

  /** Even a part of the best file's best piece is worth more than the whole of a worse one. */
  async addBest(limit: number): Promise<void> {
    const { plan } = this;
    const [prospect] = this.material.prospects;
    if (!prospect?.pieces[0]) return;
    const best = prospect.pieces.reduce((a, b) => (plainValue(b) > plainValue(a) ? b : a));
    const isPadding = plan.entries.size > 0 && plainRate(best, this.tuning) < this.tuning.leastRate;
    if (isPadding || (await this.#take(prospect, [best], limit))) return;
    const wish = await this.#open(prospect);
    plan.addSignatures(wish, enclosingOf(wish.sheet, [best]), (plan.used + limit) / 2);
    plan.addLeadingLines(wish, best, limit);
    for (const range of plan.rangesOf(prospect)) this.copies.note(wish.sheet, range);
  }

  /** Adds the best form of any file, again and again, until none fits or the rest would be padding. */
  async fill(limit: number): Promise<void> {
    const offers = this.material.prospects.map((prospect): Offer => {
      const forms = getOrCreate(this.#forms, prospect, () => formsOf(prospect, this.tuning));
      return { prospect, forms: [...forms], form: undefined, rate: Infinity };
    });
    for (let misses = 0; offers.length > 0 && misses < MAX_MISSES; ) {
      const offer = offers.reduce((a, b) => (b.rate > a.rate ? b : a));
      const known = offer.rate;
      if (known < this.tuning.leastRate) return;
      // Other files' choices only lower a rate, so one that has held is still the best.
      this.#revalue(offer, limit - this.plan.used);
      const { prospect, form, rate } = offer;
      if (!form || rate < known) continue;
      if (!(await this.#take(prospect, prospect.pieces.slice(form.from, form.to), limit))) misses++;
      offer.forms.splice(offer.forms.indexOf(form), 1);
      offer.rate = Infinity;
    }
  }

  /** Shows the gaps that cost little more than the labels around them. */
  async closeGaps(limit: number): Promise<void> {
    for (const prospect of this.material.prospects) {
      const entry = this.plan.entries.get(prospect.file.path);
      for (const gap of entry?.ranges.length ? subtractRanges(entry.sheet.lines.all, entry.ranges) : []) {
        const all = prospect.pieces;
        const pieces = all.slice(pieceAt(all, gap.startLine), pieceAt(all, gap.endLine) + 1);
        if (sum(pieces, ({ tokens }) => tokens) <= this.tuning.gapTokens)
          await this.#take(prospect, pieces, limit);
      }
    }
  }

  #revalue(offer: Offer, room: number): void {
    const { plan, variety, tuning } = this;
    const { prospect } = offer;
    offer.rate = 0;
    offer.form = undefined;
    if (!plan.admits(prospect.file.path) || this.copies.twinOf(prospect)) return;
    const { pieces } = prospect;
    const states = this.#statesOf(prospect);
    const damping = variety.dampingOf(prospect);
    const opening = plan.rangesOf(prospect).length > 0 ? 0 : tuning.fileTokens;
    const values = new Float64Array(pieces.length);
    for (const piece of pieces)
      if (states[piece.index] === OPEN)
        values[piece.index] =
          Math.max(piece.value * damping, piece.floor) + variety.noveltyOf(prospect, piece);
    for (const form of offer.forms) {
      let value = form.bonus * damping;
      let tokens = 0;
      for (let index = form.from; index < form.to && tokens <= room; index++) {
        if (states[index] !== OPEN) continue;
        value += values[index] as number;
        tokens += (pieces[index] as Piece).tokens;
      }
      if (tokens === 0 || tokens > room) continue;
      // A form makes a new slice, lengthens one, or joins several into one.
      let slices = 1;
      const last = Math.min(form.to, states.length - 1);
      for (let index = Math.max(0, form.from - 1), wasShown = false; index <= last; index++) {
        const isShown = states[index] === SHOWN;
        if (isShown && !wasShown) slices--;
        wasShown = isShown;
      }
      const rate = value / Math.max(1, tokens + slices * tuning.sliceTokens + opening);
      if (rate <= offer.rate) continue;
      offer.form = form;
      offer.rate = rate;
    }
  }

  /** Whether all the pieces are now in view, here or in the file that they are a copy of. */
  async #take(prospect: Prospect, pieces: readonly Piece[], limit: number): Promise<boolean> {
    const [wish, states] = [await this.#open(prospect), this.#statesOf(prospect)];
    for (const piece of pieces)
      if (states[piece.index] === OPEN && this.copies.originalOf(wish.sheet, piece))
        states[piece.index] = COPIED;
    const wanted = pieces.filter(({ index }) => states[index] === OPEN);
    if (wanted.length > 0 && !addSlices(this.plan, wish, mergeRanges(wanted), limit)) return false;
    for (const piece of wanted) {
      this.#note(prospect, piece, wish.sheet);
      this.copies.note(wish.sheet, piece);
    }
    return true;
  }

  async #open(prospect: Prospect): Promise<Wish> {
    return { sheet: await this.material.sheets.open(prospect.file), reasons: prospect.reasons() };
  }

  #statesOf(prospect: Prospect): Uint8Array {
    return this.#states.get(prospect) as Uint8Array;
  }

  #note(prospect: Prospect, piece: Piece, sheet: Sheet): void {
    this.#statesOf(prospect)[piece.index] = SHOWN;
    this.variety.note(prospect, piece, sheet);
  }
}
