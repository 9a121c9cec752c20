import type { CorpusFile } from "../../core/files.js";
import { findPath } from "../../core/lists.js";
import { conventions } from "./conventions.js";
import { isCode, isMigration, isSourceOrExample, ofType, similar } from "./facets.js";
import { moduleLinks } from "./facts/modules.js";
import type { Facet, Phase, PhaseContext } from "./phase.js";

const MAX_OUTLINED = 24;
const MIGRATIONS: Facet = { label: "migration", acceptsFile: isMigration };
const SCHEMAS: Facet = {
  label: "schema",
  most: 2,
  acceptsFile: isSourceOrExample,
  acceptsChunk: ofType("schema"),
};
/** Without a user interface, a design's components are its classes and functions. */
const COMPONENTS: Facet = {
  ...similar("similar component", "component", "class", "function"),
  isShallow: true,
  fit: ({ type }) => (type === "component" ? 1 : 0.25),
};

/**
 * Gathers what a design has to fit: the surrounding modules, the conventions, the
 * database and similar components.
 */
export const design: Phase = async (context) => ({
  facets: [conventions(context), MIGRATIONS, SCHEMAS, COMPONENTS],
  facts: { modules: await moduleLinks(context) },
  codeShare: 0.2,
  outlined: surroundings(context),
});

/** The seeds' files, and the code that is most strongly linked to them. */
function surroundings({ seedFiles, seedLinks, scope, isEligible }: PhaseContext): CorpusFile[] {
  const linked = seedLinks.paths.flatMap((path) => findPath(scope, path) ?? []);
  return [...new Set([...seedFiles, ...linked])]
    .filter((file) => isCode(file) && isEligible(file.path))
    .slice(0, MAX_OUTLINED);
}
