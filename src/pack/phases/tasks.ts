import { findPath } from "../../core/lists.js";
import { isSourceOrExample, TESTS } from "./facets.js";
import { affectedTests } from "./facts/affected-tests.js";
import type { FileStep } from "./facts/facts.js";
import { orderFiles } from "./facts/file-order.js";
import { pastChanges } from "./facts/past-changes.js";
import type { Facet, Phase, PhaseContext } from "./phase.js";

type Evidence = Pick<FileStep, "probability" | "registers">;

const [MAX_FILES, MAX_REGISTRIES] = [8, 6];
const TESTS_LISTED = 10;
/** With this threshold, most of the files that are listed are edited. */
const LEAST_PROBABILITY = 0.42;

/**
 * Gathers what dividing the work needs: the files in order, the tests to run, and
 * the size of similar changes.
 */
export const tasks: Phase = async (context) => {
  const touched = filesToTouch(context);
  // Registries are excluded: each is shown by the few lines that name the model, and
  // nearly every test reaches it.
  const files = context.likely.flatMap(({ file }) => (touched.get(file.path)?.probability ? file : []));
  const affected = await affectedTests([...new Set([...files, ...context.seedFiles])], context);
  const tests = affected.slice(0, TESTS_LISTED);
  const testFiles = tests.flatMap(({ path }) => findPath(context.scope, path) ?? []);
  const facets: Facet[] = [
    { label: "file to touch", files, most: files.length, fit: ({ isSeed }) => (isSeed ? 1 : 0.2) },
    { label: "affected test", files: testFiles, most: 5, fit: TESTS.fit },
  ];
  const facts = {
    files: orderFiles([...touched.keys()], context.graph).map((step) => ({
      ...step,
      ...touched.get(step.path),
    })),
    tests,
    moreTests: affected.length - tests.length,
    pastChanges: await pastChanges(context),
  };
  return { facets, facts };
};

/** Returns the files to touch, each with the evidence for listing it. */
function filesToTouch({ likely, registries = [], isEligible }: PhaseContext): Map<string, Evidence> {
  const touched = new Map<string, Evidence>();
  for (const { file, change } of likely) {
    const probability = Math.round((change?.likelihood ?? 0) * 100) / 100;
    if (
      probability >= LEAST_PROBABILITY &&
      isSourceOrExample(file) &&
      isEligible(file.path) &&
      touched.size < MAX_FILES
    )
      touched.set(file.path, { probability });
  }
  for (const { feature, paths } of registries)
    for (const path of paths.slice(0, MAX_REGISTRIES))
      touched.set(path, { ...touched.get(path), registers: feature });
  return touched;
}
