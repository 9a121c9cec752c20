import { knownTerms } from "../../text/known-terms.js";

/** These words can occur in any question about a flow, so they carry little weight. */
export const COMMON_TERMS: ReadonlySet<string> = new Set(
  knownTerms(`get go goes happens down out being such new each point user someone visitor browser click button press
    form ui web app server api endpoint request controller database`),
);

/** Users often have a different word for a step than the code does. */
const SYNONYMS = [
  "save store insert create upsert write written persist add",
  "edit update change",
  "send sent notify notification",
  "download fetch",
  "email mail",
  "picture image photo",
].map(knownTerms);

const ACTIONS = new Set(
  knownTerms(`send save create dispatch handle notify publish process update perform run post upload submit store
    execute deliver push add upsert insert write receive consume emit queue put`),
);
const LOOKUP =
  /^_?(get|is|has|find|list|to|normali[sz]e|parse|format|can|should|read|load|build|validate|default)(?![a-z])/;

/** Code rarely contains these words, so they are matched against the kinds of a chain's calls instead. */
export const IN_CLIENT =
  /\b(browser|click\w*|button|press\w*|form|dialog|ui|front-?end|web app|page|screen|editor)\b/i;
export const AT_SERVER = /\b(api|endpoint|request|controller|server|route|submission)\b/i;
export const IN_BACKGROUND = /\b(queued?|background|job|worker|task|listener|subscriber)s?\b/i;

export function synonymsOf(term: string): readonly string[] {
  return SYNONYMS.find((group) => group.includes(term)) ?? [];
}

/** Scores a function's name as 1 if it performs an action, and as -1 if it looks something up. */
export function actionOf(name: string): number {
  const looksUp = LOOKUP.test(name.charAt(0).toLowerCase() + name.slice(1));
  return Number(knownTerms(name).some((term) => ACTIONS.has(term))) - Number(looksUp);
}
