import { isCallable } from "../../core/outline.js";
import { isCode, similar } from "./facets.js";
import type { Facet, Phase } from "./phase.js";

const ERROR_NAME =
  /(Error|Exception|Failure)s?$|^Err[A-Z]|error_?handler|(handle|on)_?(\w*_)?(error|exception)/i;
const CATCHES = /\bcatch\s*[({]|^\s*(except|rescue)\b.*$|\bif err != nil\b|\.map_err\(|\bErr\(.*=>/m;
const THROWS = /^\s*(if .*)?\b(throw|raise) \w|\b(errors\.New|fmt\.Errorf|bail!|Err)\(/m;
const VALIDATOR_NAME = /[Vv]alid|[Ss]aniti[sz]e|^_?(assert|check|verify|ensure)[A-Z_]/;
const VALIDATES =
  /\b(z|yup|Joi|v)\.object\(|\.safeParse(Async)?\(|@(field_|model_)?validator\b|^\s*validates? :|@(Valid|Is[A-Z]\w+)\b/m;

const VALIDATORS: Facet = {
  label: "validator",
  acceptsFile: isCode,
  fit: ({ path, text, symbols }) => {
    const named = symbols.filter(({ kind }) => kind !== "property").map(({ name }) => name);
    if (named.some((name) => VALIDATOR_NAME.test(name) && !/invalidat|Error$/i.test(name))) return 1;
    return VALIDATES.test(text) ? 0.8 : Number(named.length > 0 && /(?<!in)validat/i.test(path)) / 2;
  },
};

const ERROR_HANDLING: Facet = {
  label: "error handling",
  acceptsFile: isCode,
  evidence: new RegExp(`${CATCHES.source}|${THROWS.source}|\\bclass \\w*(Error|Exception)\\b`),
  fit: ({ text, symbols, isSeed }) => {
    if (symbols.some(({ name, kind }) => (kind === "class" || isCallable(kind)) && ERROR_NAME.test(name)))
      return 1;
    // A seed is shown anyway, and should be labelled by its main purpose.
    if (isSeed) return 0;
    return CATCHES.test(text) ? 0.7 : Number(THROWS.test(text)) / 3;
  },
};

const INTEGRATION_POINTS: Facet = {
  label: "integration point",
  most: 4,
  acceptsFile: isCode,
  fit: ({ usesSeed, isSeed, type }) => {
    // Seeds call each other, so a seed counts as an entry point only if it is a route.
    if (!usesSeed || (isSeed && type !== "route")) return 0;
    // A call shows more than an import or a field does.
    return type === "function" || type === "route" || type === "component" ? 1 : 0.4;
  },
};

const IMPLEMENTATIONS = similar("similar implementation", "function", "class", "component", "route");

/**
 * Gathers what writing the code needs: input validation, error handling, the likely callers and similar code.
 */
export const implement: Phase = async () => ({
  facets: [VALIDATORS, INTEGRATION_POINTS, ERROR_HANDLING, IMPLEMENTATIONS],
});
