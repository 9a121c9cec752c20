import { groupBy } from "../../core/collections.js";
import { relativePath } from "../../core/current-folder.js";
import { RepobriefError } from "../../core/errors.js";
import { printablePath } from "../../text/wording.js";
import type { Registries } from "../phases/phase.js";
import type { Plan } from "../plan/plan.js";
import type { PlanContext, Strategy } from "../plan/plan-context.js";
import { type Feature, findFeature } from "./feature.js";
import { originOfPhrase, originsOf } from "./origin.js";
import type { ModelPhrase } from "./phrases.js";
import type { LikeRequest } from "./request.js";
import { reasonFor, reportUnshown, showFeature } from "./show-feature.js";

/**
 * The models' share of the budget when there is a task: if the request names them, if only the
 * task does, and with a phase.
 */
const SHARES = { named: 0.45, implied: 0.3, withPhase: 0.25 };
/** With a task, the models get no more than this, however large the budget. */
const MAX_TOKENS = 20_000;

/** The existing features that a pack shows as the model for a new one. */
export class ModelFeatures {
  private constructor(
    private readonly features: readonly Feature[],
    private readonly context: PlanContext,
    private readonly share: number,
  ) {}

  /** Finds the request's models or, without any, the first model that the task's phrases name. */
  static async find(
    context: PlanContext,
    phrases: readonly ModelPhrase[],
  ): Promise<ModelFeatures | undefined> {
    const { like, phase } = context;
    const features: Feature[] = [];
    if (like)
      for (const target of new Set(like.targets)) features.push(await featureNamed(target, like, context));
    for (const phrase of phrases) {
      const origin = features.length === 0 && (await originOfPhrase(phrase, context));
      if (origin) features.push(await findFeature(origin, context));
    }
    const found = features
      .filter(({ members }) => members.length > 0)
      .map((feature) => ({ ...feature, label: context.clean(feature.label) }));
    const share = SHARES[phase ? "withPhase" : like ? "named" : "implied"];
    return found.length > 0 ? new ModelFeatures(found, context, share) : undefined;
  }

  get registries(): Registries[] {
    return this.features.map(({ label, members }) => ({
      feature: label,
      paths: members.flatMap(({ part, packFile }) => (part === "registry" ? packFile.file.path : [])),
    }));
  }

  /** Adds the models within their share. The task gets the rest. */
  addShare(plan: Plan, limit: number): void {
    this.#add(plan, plan.used + Math.min(limit * this.share, limit - plan.used, MAX_TOKENS));
  }

  /** Reports the files that got no room. Call this after everything else has been added. */
  report(plan: Plan): void {
    for (const feature of this.features) reportUnshown(plan, feature);
  }

  /**
   * Returns the strategy for a pack without a task: first `named`, if the request
   * names files, and then the models.
   */
  alone(named: Strategy | undefined): Strategy {
    return async (plan, limit) => {
      const result = (await named?.(plan, limit)) ?? { ranking: [], warnings: [] };
      const { tokenizer, format } = this.context;
      const guideOf = (source: Plan): { name: string; body: string } => ({
        name: "guide",
        body: this.#describe(source),
      });
      const trial = plan.trial();
      this.#add(trial, limit);
      // Only the guide tells the reader that this code is an example to follow and not code to change.
      const cost = tokenizer.count(format.section(guideOf(trial)));
      const hasRoom = cost < (limit - plan.used) / 4;
      this.#add(plan, hasRoom ? limit - cost : limit);
      if (hasRoom) plan.sections.push(guideOf(plan));
      if (hasRoom) plan.used += cost;
      this.report(plan);
      return result;
    };
  }

  #add(plan: Plan, limit: number): void {
    for (const [at, feature] of this.features.entries())
      showFeature(plan, feature, plan.used + (limit - plan.used) / (this.features.length - at));
  }

  #describe(plan: Plan): string {
    const lines = this.features.flatMap((feature) => {
      const shown = feature.members.filter(({ packFile }) => plan.rangesOf(packFile).length > 0);
      const shared = groupBy(
        shown.filter(({ part }) => part !== "own"),
        (member) => reasonFor(feature, member),
      );
      const listed = Array.from(
        shared,
        ([reason, members]) =>
          `${reason}: ${members.map(({ packFile }) => relativePath(this.context.corpus, packFile.file.path)).join(", ")}`,
      );
      return [`the model to follow: ${feature.label}`, ...listed];
    });
    return lines.map(printablePath).join("\n");
  }
}

async function featureNamed(target: string, request: LikeRequest, context: PlanContext): Promise<Feature> {
  for await (const origin of originsOf(target, request, context)) {
    const feature = await findFeature(origin, context);
    // A word that merely occurs in a few places is not a feature.
    if (feature.members.some(({ part }) => part !== "user")) return feature;
  }
  throw new RepobriefError(
    "symbol_not_found",
    `There is no model to follow: ${JSON.stringify(context.clean(target))} names no feature, path or commit among the usable files.`,
    "Give a word that the feature's files are named with, one of its files, or the commit that added it.",
    { remedy: { action: "correct_field", value: "like", advice: "`repobrief search` finds them." } },
  );
}
