import type { Clock } from "../core/clock.js";
import type { Run } from "../core/run.js";
import { Cluster, Nodes, RETRY_POLICIES } from "./cluster.js";
import { type Layout, readLayout } from "./layout.js";
import { type TeamOptions, teamSettings } from "./settings.js";

/** How long the layout is cached. Until then, searches miss a k-NN field that another process has added. */
const LAYOUT_MS = 30_000;

/** The state that a service keeps about the team index between requests. */
export class TeamIndex {
  readonly #nodes: Nodes;
  #known: { layout: Layout; until: number } | undefined;

  constructor(
    options: TeamOptions,
    private readonly clock: Clock,
  ) {
    this.#nodes = new Nodes(teamSettings(options));
  }

  connect(purpose: keyof typeof RETRY_POLICIES, run: Run): Cluster {
    return new Cluster(this.#nodes, RETRY_POLICIES[purpose], run);
  }

  /** Returns undefined if nothing was ever pushed. */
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
