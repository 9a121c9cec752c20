import { readFileSync } from "node:fs";
import * as z from "zod";
import { type SignalWeight, workspaceSettingsSchema } from "../../src/config/settings-schema.js";
import { SIGNALS } from "../../src/retrieve/signals.js";
import { listSome } from "../../src/text/wording.js";
import { parseJson } from "./cases.js";
import type { NetworkFit, Networks } from "./networks/fit.js";

export type Weights = Record<string, SignalWeight>;

const ranking = workspaceSettingsSchema.shape.ranking.unwrap();
const schema = z.record(z.string(), ranking.shape.weights.unwrap());

/** By repository. Each needs an entry, since the built-in weights may have been fitted on its own cases. */
export function readWeights(file: string, repos: readonly string[]): Record<string, Weights> {
  const weights = parseJson(schema, readFileSync(file, "utf8"), file);
  const missing = [...new Set(repos)].filter((repo) => !Object.hasOwn(weights, repo));
  if (missing.length > 0) throw new Error(`${file} has no weights for ${listSome(missing, 5)}.`);
  for (const [repo, entry] of Object.entries(weights)) {
    const unknown = Object.keys(entry).find((name) => !Object.hasOwn(SIGNALS, name));
    if (unknown !== undefined) throw new Error(`${file}: ${repo}: ${unknown} is not a signal.`);
  }
  return weights;
}

/** Returns a lookup of the networks fitted without a repository. An unknown repository gets the first fold's. */
export function readNetworks(file: string): (repo: string) => Networks | undefined {
  const folds: NetworkFit["folds"] = JSON.parse(readFileSync(file, "utf8"));
  return (repo) => (folds.find(({ repos }) => repos.includes(repo)) ?? folds[0])?.networks;
}
