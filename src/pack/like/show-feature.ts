import { groupBy, sum } from "../../core/collections.js";
import { isShown, omissionOf } from "../plan/omissions.js";
import type { InclusionRequest, Plan } from "../plan/plan.js";
import type { Feature } from "./feature.js";
import { LAYERS } from "./layers.js";
import type { Member } from "./members.js";

/**
 * The share of the feature's room that registries get before any example, and each
 * registry's initial token limit.
 */
const [REGISTRY_SHARE, REGISTRY_TOKENS] = [0.4, 260];
/** Fewer tokens than this of a file show only its imports. */
const LEAST_EXAMPLE_TOKENS = 150;
const [MAX_LISTED, MAX_MIGRATIONS] = [8, 2];

export function reasonFor({ label }: Feature, { part }: Member): string {
  return `the model to follow: ${label}${{ own: "", registry: ", where it is registered", user: ", where it is used" }[part]}`;
}

/**
 * Adds the lines that register a feature, then one example per layer, and then further examples round robin.
 */
export function showFeature(plan: Plan, feature: Feature, limit: number): void {
  const inclusionOf = (member: Member): InclusionRequest => ({
    packFile: member.packFile,
    reasons: [reasonFor(feature, member)],
  });
  const add = (member: Member, most: number): void => {
    for (const range of member.ranges) plan.addSource(inclusionOf(member), [range], Math.min(limit, most));
  };
  const registries = feature.members.filter(({ part }) => part === "registry");
  const registryLimit = plan.used + (limit - plan.used) * REGISTRY_SHARE;
  for (const member of registries) add(member, Math.min(registryLimit, plan.used + REGISTRY_TOKENS));

  const layers = examplesByLayer(feature);
  const costOf = ({ packFile, ranges }: Member): number => plan.sourceCost(packFile, ranges);
  const firsts = layers.flatMap((examples) => examples.slice(0, 1));
  const affordable = firsts.slice(0, Math.max(1, Math.floor((limit - plan.used) / LEAST_EXAMPLE_TOKENS / 2)));
  // The cheapest go first, so that the unused part of their share goes to the others.
  for (const [at, member] of affordable.toSorted((a, b) => costOf(a) - costOf(b)).entries()) {
    const most = plan.used + (limit - plan.used) / (affordable.length - at);
    if (plan.used + costOf(member) <= most || member.part !== "own") add(member, most);
    else addOpening(plan, inclusionOf(member), most);
  }
  for (const member of [...firsts, ...registries]) add(member, limit);
  for (let round = 1; round < sum(layers, ({ length }) => length); round++)
    for (const member of layers.flatMap((examples) => examples[round] ?? [])) add(member, limit);
}

/**
 * Groups the members by layer, with the best example first and the files that merely use the feature last.
 */
function examplesByLayer({ members }: Feature): Member[][] {
  const hasOwn = members.some(({ part }) => part === "own");
  const examples = members.filter(
    ({ part, layer }) => part !== "user" || !hasOwn || /^(test|migration)$/.test(layer),
  );
  const byLayer = groupBy(
    examples.toSorted((a, b) => Number(b.part === "own") - Number(a.part === "own")),
    ({ layer }) => layer,
  );
  byLayer.get("migration")?.splice(MAX_MIGRATIONS);
  return LAYERS.map((layer) => byLayer.get(layer) ?? []).filter(({ length }) => length > 0);
}

/** Adds as much of a file as fits, starting below its imports. */
function addOpening(plan: Plan, inclusion: InclusionRequest, limit: number): void {
  const { outline, lines } = inclusion.packFile;
  const lastImport = outline.imports.findLast(({ line }) => line < lines.all.endLine / 2)?.line ?? 0;
  const first = outline.symbols.find(({ line }) => line > lastImport);
  const isTemplate = lastImport === 0 || !first;
  const startLine = isTemplate ? 1 : (first.docLine ?? first.line);
  if (limit - plan.used >= LEAST_EXAMPLE_TOKENS)
    plan.addLeadingLines(inclusion, { ...lines.all, startLine }, limit);
}

/** Lists the best of a feature's files that got no room. */
export function reportUnshown(plan: Plan, { members }: Feature): void {
  const unshown = members.filter(
    ({ packFile: { file }, part, ranges }) => part !== "user" && !isShown(plan, { file, parts: ranges }),
  );
  for (const [at, { packFile }] of unshown.entries()) {
    const { path } = packFile.file;
    if (plan.omitted.has(path)) continue;
    const isListed = at < MAX_LISTED && plan.rangesOf(packFile).length === 0;
    plan.omitted.set(path, { ...omissionOf(plan, path), ...(isListed && { target: path }) });
  }
}
