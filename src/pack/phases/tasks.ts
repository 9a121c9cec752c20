import type { CorpusFile } from "../../core/files.js";
import { findPath } from "../../core/lists.js";
import { isSource, TESTS } from "./facets.js";
import { affectedTests } from "./facts/affected-tests.js";
import { orderFiles } from "./facts/file-order.js";
import { pastChanges } from "./facts/past-changes.js";
import type { Facet, Ground, Phase } from "./phase.js";

const MAX_FILES = 8;
const TESTS_LISTED = 10;
/** A file that is linked to the leads this strongly is touched too, if it is no further than this below them. */
const [LEAST_TIE, TIED_GAP] = [0.5, 6];

/** What dividing the work needs: the files and their order, the tests to run, and how large it may be. */
export const tasks: Phase = async (ground) => {
  const files = filesToTouch(ground);
  const affected = await affectedTests(files, ground);
  const tests = affected.slice(0, TESTS_LISTED);
  const testFiles = tests.flatMap(({ path }) => findPath(ground.scope, path) ?? []);
  const facets: Facet[] = [
    { label: "file to touch", files, most: files.length, fit: ({ isLead }) => (isLead ? 1 : 0.2) },
    { label: "affected test", files: testFiles, fit: TESTS.fit },
  ];
  const facts = {
    files: orderFiles(
      files.map(({ path }) => path),
      ground.graph,
    ),
    tests,
    moreTests: affected.length - tests.length,
    pastChanges: await pastChanges(ground),
  };
  return { facets, facts };
};

function filesToTouch({ leads, leadFiles, files, ties, isInPlay }: Ground): CorpusFile[] {
  const least = (leads[0]?.score ?? 0) - TIED_GAP;
  const tied = files
    .filter(({ file, score }) => isSource(file) && score >= least && ties.strengthOf(file.path) >= LEAST_TIE)
    .filter(({ file, chunks }) => isInPlay(file.path) && chunks.some(({ isMatch }) => isMatch));
  return [...new Set([...leadFiles, ...tied.map(({ file }) => file)])].slice(0, MAX_FILES);
}
