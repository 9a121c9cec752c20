import { countLeading, getOrCreate } from "../../core/collections.js";
import type { BindingMatch } from "../captures.js";
import type { Layout } from "../layout.js";
import type { Span } from "../spans.js";

export interface Binding {
  role: BindingMatch["role"];
  name: Span;
  /** The variable's type or, failing that, its value. */
  source: Span | undefined;
  /** The end of the declaration. In `x := x + 1`, the second `x` is an earlier variable. */
  visibleFrom: number;
}

/** Merges the matches of all patterns into one binding for each declared name. */
export function mergeBindings(matches: readonly BindingMatch[]): Map<number, Binding> {
  const bindings = new Map<number, Binding>();
  for (const { role, name, type, value } of matches) {
    const binding = getOrCreate(bindings, name.start, () => ({ role, name, source: value, visibleFrom: 0 }));
    if (role !== "local") binding.role = role;
    binding.source = type ?? binding.source ?? value;
    binding.visibleFrom = Math.max(binding.visibleFrom, name.end, type?.end ?? 0, value?.end ?? 0);
  }
  return bindings;
}

/** The variables and parameters of a text, by scope. */
export class Locals {
  readonly #byName = new Map<string, Map<number, Binding[]>>();

  constructor(
    private readonly layout: Layout,
    private readonly hoists: boolean,
  ) {}

  /** Bindings must be added in source order. */
  add(name: string, binding: Binding): void {
    const { scopes } = this.layout;
    const inner = scopes.indexAt(binding.name.start);
    const byScope = getOrCreate(this.#byName, name, () => new Map<number, Binding[]>());
    getOrCreate(byScope, binding.role === "outer" ? scopes.indexAround(inner) : inner, () => []).push(
      binding,
    );
  }

  /** Returns the binding that a name refers to at an offset. */
  find(name: string, offset: number): Binding | undefined {
    const byScope = this.#byName.get(name);
    if (!byScope) return undefined;
    const { scopes } = this.layout;
    for (let scope = scopes.indexAt(offset); ; scope = scopes.indexAround(scope)) {
      const bindings = byScope.get(scope);
      const found = bindings && (lastVisible(bindings, offset) ?? (this.hoists ? bindings[0] : undefined));
      if (found || scope < 0) return found;
    }
  }
}

function lastVisible(bindings: readonly Binding[], offset: number): Binding | undefined {
  const count = countLeading(bindings, (each) => each.role === "outer" || each.visibleFrom <= offset);
  return count > 0 ? bindings[count - 1] : undefined;
}
