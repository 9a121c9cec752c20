import type { Clock } from "../core/clock.js";
import type { Run } from "../core/run.js";
import { Cluster, Nodes, PATIENCE } from "./cluster.js";
import { type Layout, readLayout } from "./layout.js";
import { type TeamOptions, teamSettings } from "./settings.js";

/** For so long, a search does without the k-NN field of a model that another process has just brought. */
const LAYOUT_MS = 30_000;

/** What a service keeps of the team index between requests. All of it can be had again. */
export class TeamIndex {
  readonly #nodes: Nodes;
  #known: { layout: Layout; until: number } | undefined;

  constructor(
    options: TeamOptions,
    private readonly clock: Clock,
  ) {
    this.#nodes = new Nodes(teamSettings(options));
  }

  connect(purpose: keyof typeof PATIENCE, run: Run): Cluster {
    return new Cluster(this.#nodes, PATIENCE[purpose], run);
  }

  /** Undefined if nothing was ever pushed. */
  async layout(cluster: Cluster): Promise<Layout | undefined> {
    if (this.#known && this.clock.now() < this.#known.until) return this.#known.layout;
    const layout = await readLayout(cluster);
    this.#known = layout && { layout, until: this.clock.now() + LAYOUT_MS };
    return layout;
  }

  forgetLayout(): void {
    this.#known = undefined;
  }
}
