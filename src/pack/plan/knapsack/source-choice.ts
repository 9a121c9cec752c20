import { sum } from "../../../core/collections.js";
import { mergeRanges, overlaps, subtractRanges } from "../../../core/ranges.js";
import type { Plan } from "../plan.js";
import { Copies } from "./copies.js";
import { addSlices, enclosingOf, type Form, formsOf } from "./forms.js";
import { type Piece, type Prospect, plainRate, plainValue } from "./prospects.js";
import type { Tuning } from "./tuning.js";
import type { Variety } from "./variety.js";

/** A file's best form, and its value for each token when that was last worked out. */
interface Offer {
  prospect: Prospect;
  forms: Set<Form>;
  form?: Form;
  rate: number;
}

/** After this many forms have cost more than their estimates and not fitted, the room is used up. */
const MAX_MISSES = 30;

/** Chooses source greedily, by value for each token. */
export class SourceChoice {
  readonly copies: Copies;
  readonly #shown = new Set<Piece>();
  readonly #copied = new Set<Piece>();

  constructor(
    private readonly plan: Plan,
    private readonly prospects: readonly Prospect[],
    private readonly variety: Variety,
    private readonly tuning: Tuning,
  ) {
    this.copies = new Copies(plan, tuning.leastCopyCharacters);
    for (const prospect of prospects) {
      const ranges = plan.rangesOf(prospect.sheet);
      for (const piece of prospect.pieces)
        if (ranges.length > 0 && subtractRanges(piece, ranges).length === 0) this.#note(prospect, piece);
    }
  }

  /** Even a part of the best file's best piece is worth more than the whole of a worse one. */
  addBest(limit: number): void {
    const { plan } = this;
    const [prospect] = this.prospects;
    const [best] = prospect?.pieces.toSorted((a, b) => plainValue(b) - plainValue(a)) ?? [];
    if (!prospect || !best) return;
    const isPadding = plan.entries.size > 0 && plainRate(best, this.tuning) < this.tuning.leastRate;
    if (isPadding || this.#take(prospect, [best], limit)) return;
    plan.addSignatures(prospect, enclosingOf(prospect, [best]), (plan.used + limit) / 2);
    plan.addLeadingLines(prospect, best, limit);
    for (const range of plan.rangesOf(prospect.sheet)) this.copies.note(prospect.sheet, range);
  }

  /** Adds the best form of any file, again and again, until none fits or the rest would be padding. */
  fill(limit: number): void {
    const offers = this.prospects.map(
      (prospect): Offer => ({ prospect, forms: new Set(formsOf(prospect, this.tuning)), rate: Infinity }),
    );
    for (let misses = 0; offers.length > 0 && misses < MAX_MISSES; ) {
      const offer = offers.reduce((a, b) => (b.rate > a.rate ? b : a));
      const known = offer.rate;
      if (known < this.tuning.leastRate) return;
      // Other files' choices only lower a rate, so one that has held is still the best.
      this.#revalue(offer, limit - this.plan.used);
      const { prospect, form, rate } = offer;
      if (!form || rate < known) continue;
      if (!this.#take(prospect, prospect.pieces.slice(form.from, form.to), limit)) misses++;
      offer.forms.delete(form);
      offer.rate = Infinity;
    }
  }

  /** Shows the gaps that cost little more than the labels around them. */
  closeGaps(limit: number): void {
    for (const prospect of this.prospects) {
      const ranges = this.plan.rangesOf(prospect.sheet);
      for (const gap of ranges.length > 0 ? subtractRanges(prospect.sheet.lines.all, ranges) : []) {
        const pieces = prospect.pieces.filter((piece) => overlaps(piece, gap));
        if (sum(pieces, ({ tokens }) => tokens) <= this.tuning.gapTokens) this.#take(prospect, pieces, limit);
      }
    }
  }

  #revalue(offer: Offer, room: number): void {
    const { plan, variety, tuning } = this;
    const { sheet, pieces } = offer.prospect;
    offer.rate = 0;
    offer.form = undefined;
    if (!plan.admits(sheet.file.path) || this.copies.twinOf(sheet)) return;
    const damping = variety.dampingOf(offer.prospect);
    const opening = plan.rangesOf(sheet).length > 0 ? 0 : tuning.fileTokens;
    for (const form of offer.forms) {
      let [value, tokens] = [form.bonus * damping, 0];
      for (let index = form.from; index < form.to; index++) {
        const piece = pieces[index] as Piece;
        if (this.#shown.has(piece) || this.#copied.has(piece)) continue;
        value += Math.max(piece.value * damping, piece.floor) + variety.noveltyOf(offer.prospect, piece);
        tokens += piece.tokens;
      }
      if (tokens === 0 || tokens > room) continue;
      // A form makes a new slice, lengthens one, or joins several into one.
      let slices = 1;
      for (let index = form.from - 1, wasShown = false; index <= form.to; index++) {
        const isShown = this.#shown.has(pieces[index] as Piece);
        if (isShown && !wasShown) slices--;
        wasShown = isShown;
      }
      const rate = value / Math.max(1, tokens + slices * tuning.sliceTokens + opening);
      if (rate > offer.rate) [offer.form, offer.rate] = [form, rate];
    }
  }

  /** Whether all of them are now in view, here or in the file that they are a copy of. */
  #take(prospect: Prospect, pieces: readonly Piece[], limit: number): boolean {
    const { sheet } = prospect;
    const unseen = pieces.filter((piece) => !this.#shown.has(piece));
    for (const piece of unseen) if (this.copies.originalOf(sheet, piece)) this.#copied.add(piece);
    const wanted = unseen.filter((piece) => !this.#copied.has(piece));
    if (wanted.length > 0 && !addSlices(this.plan, prospect, mergeRanges(wanted), limit)) return false;
    for (const piece of wanted) {
      this.#note(prospect, piece);
      this.copies.note(sheet, piece);
    }
    return true;
  }

  #note(prospect: Prospect, piece: Piece): void {
    this.#shown.add(piece);
    this.variety.note(prospect, piece);
  }
}
