import type { Remedy as ServiceRemedy } from "../../src/core/notice.js";
import type { Remedy } from "../state/news.js";
import { currentRoute, edit, go } from "../state/route.js";

/** The button for a remedy of the service's. `maxTokens` is the budget of the answer that it came with. */
export function remedyFor(remedy: ServiceRemedy | undefined, maxTokens?: number): Remedy | undefined {
  const value = remedy?.value;
  switch (remedy?.action) {
    case "use_folder":
      return { label: `Search ${value}`, act: () => edit({ dir: value }) };
    case "use_type":
      return { label: `Search ${value}`, act: () => edit({ type: value }) };
    case "clear_filters":
      return { label: "Clear the filters", act: () => edit({ type: "", dir: "", kind: "", retrievers: "" }) };
    case "correct_field":
      if (value === "like") return { label: "Clear Like", act: () => edit({ like: "" }) };
      return value === "maxTokens"
        ? { label: "Use the default", act: () => edit({ budget: "" }) }
        : undefined;
    case "give_task":
      return { label: "Clear the phase", act: () => edit({ phase: "" }) };
    case "raise_budget": {
      if (!maxTokens) return undefined;
      const budget = `${Math.ceil(maxTokens / 500)}k`;
      return { label: `Raise to ${budget}`, act: () => edit({ budget }) };
    }
    case "build_index":
      if (currentRoute().view === "status") return undefined;
      return { label: "Open Status", act: () => go({ view: "status" }) };
    default:
      return undefined;
  }
}
