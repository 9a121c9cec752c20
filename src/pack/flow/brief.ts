import type { Warning } from "../../core/notice.js";
import { largestFitting } from "../../text/fitting.js";
import type { Section } from "../formats/format.js";
import { startRanker } from "../pack-context.js";
import type { Brief, BriefContext } from "../plan/brief.js";
import type { Plan } from "../plan/plan.js";
import { type Flow, findFlow } from "./find-flow.js";
import { addBodies, addExcerpts } from "./hop-source.js";
import type { Hop } from "./hops.js";
import { describeChains } from "./hops.js";
import type { FlowQuestion } from "./question.js";

/** The largest shares of a pack for the list of hops, and for the list together with the hops' source. */
const [LIST_SHARE, FLOW_SHARE] = [0.2, 0.65];
const NOTE = "the likeliest chains of calls, each hop under the line that leads to it";

/** Adds the hops of a flow to a pack, before the ordinary selection. */
export class FlowBrief {
  /** The hops that the latest draft lists. */
  hops: Hop[] = [];

  constructor(private readonly question: FlowQuestion) {}

  readonly prepare = async (context: BriefContext): Promise<Brief> => {
    const { task, selection } = context;
    const ranker = await startRanker({ ...context, rerankModel: undefined }, task);
    const scope =
      selection.fixed.size > 0
        ? selection.scope.filter((file) => !selection.fixed.has(file))
        : selection.scope;
    const flow = await findFlow(this.question, ranker, { ...context, scope });
    return { query: task, fill: async (plan, limit) => (flow ? this.#fill(plan, flow, limit, context) : []) };
  };

  #fill(plan: Plan, { all, best }: Flow, limit: number, context: BriefContext): Warning[] {
    const { tokenizer, format, corpus, guard } = context;
    const sectionOf = (count: number): Section => ({
      name: "flow",
      note: NOTE,
      body: describeChains(all.first(count).hops, context.corpus),
    });
    const costOf = (count: number): number => tokenizer.count(format.section(sectionOf(count)));
    const count = largestFitting(all.steps.length, (each) => costOf(each) <= limit * LIST_SHARE);
    const listed = all.first(count > 1 ? count : 0);
    this.hops = listed.hops;
    if (count > 1) {
      plan.sections.push({ ...sectionOf(count), audit: () => listed.audit(corpus, guard) });
      plan.used += costOf(count);
    }
    addExcerpts(plan, listed, limit * FLOW_SHARE);
    addBodies(plan, best, limit * FLOW_SHARE);
    return count < best.steps.length ? ["The budget has no room for all the hops of the flow."] : [];
  }
}
