import { conventions } from "./conventions.js";
import { isMigration, isSource, ofType, similar } from "./facets.js";
import { moduleLinks } from "./facts/modules.js";
import type { Facet, Phase } from "./phase.js";

const MIGRATIONS: Facet = { label: "migration", acceptsFile: isMigration };
const SCHEMAS: Facet = { label: "schema", most: 2, acceptsFile: isSource, acceptsChunk: ofType("schema") };
/** Where there is no user interface, a design's parts are its classes and functions. */
const COMPONENTS: Facet = {
  ...similar("similar component", "component", "class", "function"),
  fit: ({ type }) => (type === "component" ? 1 : 0.25),
};

/** What a design has to fit: the modules around it, the house rules, the database, and parts like it. */
export const design: Phase = async (context) => ({
  facets: [conventions(context), MIGRATIONS, SCHEMAS, COMPONENTS],
  facts: { modules: await moduleLinks(context) },
});
