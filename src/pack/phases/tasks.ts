import type { CorpusFile } from "../../core/files.js";
import { findPath } from "../../core/lists.js";
import { isSource, TESTS } from "./facets.js";
import { affectedTests } from "./facts/affected-tests.js";
import { orderFiles } from "./facts/file-order.js";
import { pastChanges } from "./facts/past-changes.js";
import type { Facet, Phase, PhaseContext } from "./phase.js";

const MAX_FILES = 8;
const TESTS_LISTED = 10;
/** A file that is linked to the seeds this strongly is touched too, if it is no further than this below them. */
const [LEAST_LINK, LINKED_GAP] = [0.5, 6];

/** What dividing the work needs: the files and their order, the tests to run, and how large it may be. */
export const tasks: Phase = async (context) => {
  const files = filesToTouch(context);
  const affected = await affectedTests(files, context);
  const tests = affected.slice(0, TESTS_LISTED);
  const testFiles = tests.flatMap(({ path }) => findPath(context.scope, path) ?? []);
  const facets: Facet[] = [
    { label: "file to touch", files, most: files.length, fit: ({ isSeed }) => (isSeed ? 1 : 0.2) },
    { label: "affected test", files: testFiles, fit: TESTS.fit },
  ];
  const facts = {
    files: orderFiles(
      files.map(({ path }) => path),
      context.graph,
    ),
    tests,
    moreTests: affected.length - tests.length,
    pastChanges: await pastChanges(context),
  };
  return { facets, facts };
};

function filesToTouch({ seeds, seedFiles, files, seedLinks, isEligible }: PhaseContext): CorpusFile[] {
  const least = (seeds[0]?.score ?? 0) - LINKED_GAP;
  const linked = files
    .filter(
      ({ file, score }) => isSource(file) && score >= least && seedLinks.strengthOf(file.path) >= LEAST_LINK,
    )
    .filter(({ file, chunks }) => isEligible(file.path) && chunks.some(({ isMatch }) => isMatch));
  return [...new Set([...seedFiles, ...linked.map(({ file }) => file)])].slice(0, MAX_FILES);
}
