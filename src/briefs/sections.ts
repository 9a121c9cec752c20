import { overBudget, type Warning } from "../core/notice.js";
import type { CommitInfo } from "../diff/diff.js";
import type { Section } from "../pack/formats/format.js";
import type { Brief, BriefContext } from "../pack/plan/brief.js";
import type { Plan } from "../pack/plan/plan.js";
import { largestFitting } from "../text/fitting.js";
import { cutToTokens } from "../text/truncation.js";
import { formatNumber } from "../text/wording.js";

/** A brief, with the same facts as structured data for the reply. */
export interface Prepared<Details> extends Brief {
  details: Details;
}

type Heading = Omit<Plan["sections"][number], "body">;

/** Writes sections into a plan, each within its allowance of tokens, and records what had to be cut. */
export class SectionWriter {
  readonly warnings: Warning[] = [];

  constructor(
    readonly plan: Plan,
    private readonly context: BriefContext,
    readonly limit: number,
  ) {}

  get left(): number {
    return Math.max(0, this.limit - this.plan.used);
  }

  /** Returns a share of the whole budget, limited to the tokens that are left. */
  share(part: number, least = 0): number {
    return Math.min(this.left, Math.max(least, this.limit * part));
  }

  costOf(section: Section): number {
    return this.context.tokenizer.count(this.context.format.section(section));
  }

  /** Adds a section without checking that it fits. */
  add(section: Plan["sections"][number]): void {
    if (section.body === "") return;
    this.plan.sections.push(section);
    this.plan.used += this.costOf(section);
  }

  /** Adds a text. `fit` shortens the text to a number of tokens, and by default keeps its start. */
  text(heading: Heading, text: string, tokens: number, fit?: (tokens: number) => string): void {
    const { count } = this.context.tokenizer;
    const room = Math.max(0, Math.floor(tokens - this.costOf({ ...heading, body: "<" })));
    const body =
      fit?.(room) ??
      (text.length <= room * 20 && count(text) <= room ? text : cutToTokens(text, room, count));
    if (body !== text)
      this.warnings.push(
        overBudget(`The ${heading.name} is ${body ? "cut" : "left out"} to fit the budget.`),
      );
    this.add({ ...heading, body });
  }

  /** Adds `intro`, and then as many of the first items as fit. */
  list(
    heading: Heading,
    items: readonly string[],
    tokens: number,
    { intro = [], total = items.length }: { intro?: string[]; total?: number } = {},
  ): void {
    const bodyOf = (count: number): string =>
      [
        ...intro,
        ...items.slice(0, count),
        ...(count < total ? [`... and ${formatNumber(total - count)} more`] : []),
      ].join("\n");
    const fits = (count: number): boolean => this.costOf({ ...heading, body: bodyOf(count) }) <= tokens;
    const count = largestFitting(items.length, fits);
    if (count > 0 || (intro.length > 0 && fits(0))) this.add({ ...heading, body: bodyOf(count) });
    if (count < total)
      this.warnings.push(
        overBudget(`The ${heading.name} section shows ${formatNumber(count)} of ${formatNumber(total)}.`),
      );
  }
}

export function commitLine({ id, date, subject, author }: CommitInfo): string {
  return `${id.slice(0, 8)} ${date.slice(0, 10)} ${subject} (${author})`;
}

export function indented(text: string): string {
  return text.replace(/^(?=.)/gm, "  ");
}
