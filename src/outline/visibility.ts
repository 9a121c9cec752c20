import { getOrCreate } from "../core/collections.js";
import type { Captures } from "./captures.js";
import type { Definition } from "./definitions.js";
import { lastSpanIn, Nesting, type Span, spanOf } from "./spans.js";

/** The visibility statements that are directly inside one container. */
interface Statements {
  sections: Span[];
  byName: Map<string, Span>;
}

/** Finds the keyword that gives a definition's visibility. */
export class Visibilities {
  readonly #byContainer = new Map<Definition | undefined, Statements>();

  constructor(
    definitions: readonly Definition[],
    private readonly captures: Captures,
    private readonly text: string,
  ) {
    const nesting = new Nesting(definitions);
    const statementsAt = (offset: number): Statements => {
      const inner = nesting.at(offset);
      // The statement can be a definition itself, as Lua's `local M = {}` is.
      const container = inner && offset < (inner.bodyStart ?? inner.end) ? nesting.around(inner) : inner;
      return getOrCreate(this.#byContainer, container, () => ({ sections: [], byName: new Map() }));
    };

    for (const section of captures.named("visibility.section").map(spanOf))
      if (!captures.isHidden(section.start)) statementsAt(section.start).sections.push(section);
    for (const { start, end } of captures.named("visibility.of").map(spanOf)) {
      const word = lastSpanIn(captures.visibilities, { start: 0, end: start });
      if (word && !captures.isHidden(word.start))
        statementsAt(start).byName.set(text.slice(start, end).replace(/^:/, ""), word);
    }
  }

  /**
   * Returns the definition's own modifier, else that of a statement that names it or its
   * owner, else that of its section.
   */
  of(
    definition: Definition,
    name: string,
    head: Span,
    container: Definition | undefined,
  ): string | undefined {
    const { start, nameStart, owner } = definition;
    const { visibilities } = this.captures;
    const statements = this.#byContainer.get(container);
    const word =
      lastSpanIn(visibilities, { start, end: nameStart }) ??
      lastSpanIn(visibilities, head) ??
      statements?.byName.get(owner?.split(".")[0] ?? name) ??
      lastSpanIn(statements?.sections ?? [], { start: 0, end: start });
    return word && this.text.slice(word.start, word.end);
  }
}
