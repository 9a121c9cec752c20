import type { PlanContext } from "../plan/plan-context.js";
import type { ModelFeatures } from "./models.js";
import { modelPhrasesIn } from "./phrases.js";

/**
 * Finds the features that a request or its task names as models. Few requests do,
 * so that code is loaded lazily.
 */
export async function modelsFor(context: PlanContext): Promise<ModelFeatures | undefined> {
  const phrases = context.like || context.isDerived ? [] : modelPhrasesIn(context.task);
  if (!context.like && phrases.length === 0) return undefined;
  return (await import("./models.js")).ModelFeatures.find(context, phrases);
}
