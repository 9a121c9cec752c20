import { getOrCreate } from "../../core/collections.js";
import type { Mount, Ref } from "../../core/endpoints.js";
import { qualifiedName } from "../../core/outline.js";
import type { Span } from "../spans.js";
import { type Call, type Expression, elementsOf, lastCallOf, literalOf, subjectOf } from "./call.js";
import type { ScannedFile } from "./scanned-file.js";
import type { Values } from "./values.js";

/** What a route inherits from the groups around it. */
export interface Position {
  prefix: string;
  routers: Ref[];
  /** The prefix of the route's name. */
  name: string;
  /** The controller of a route that names only its action. */
  controller?: Call | string;
  /** The folder of the controllers. */
  module?: string;
  resource?: Resource;
}

/** A resource of Rails, as the routes in its block see it. */
export interface Resource {
  member: { prefix: string; name: string };
  collection: { prefix: string; name: string };
  on?: "member" | "collection";
}

/** Follows a file's routers through variables, chains of calls and blocks. */
export class Routers {
  /** For each chain, the position after the latest call that changed it. */
  readonly #afterCall = new Map<Call, { start: number; position: Position }>();
  /** The blocks, in the order of their starts. */
  readonly #blocks: (Span & { position: Position })[] = [];
  /** The mounts of each variable that holds a group, by the start of its value. */
  readonly #groups = new Map<number, Mount[]>();
  readonly #groupNames = new Set<Ref>();
  readonly #localNames = new Map<number, string>();

  constructor(
    private readonly file: ScannedFile,
    private readonly values: Values,
  ) {}

  /** Returns the position of what a call declares. Calls must be passed in source order. */
  at(call: Call): Position {
    const earlier = this.#afterCall.get(call.root);
    if (earlier && earlier.start < call.start) return earlier.position;
    const variable = this.#variableOf(call);
    const inBlock =
      variable !== undefined && this.#groupNames.has(variable) ? undefined : this.blockAround(call.start);
    if (inBlock) return inBlock;
    const own = variable ?? this.assignedTo(call);
    return {
      prefix: "",
      name: "",
      routers: [...(own === undefined ? [] : [own]), ...this.file.namesAround(call.start), ""],
    };
  }

  blockAround(offset: number): Position | undefined {
    return this.#blocks.findLast(({ start, end }) => start <= offset && offset < end)?.position;
  }

  /** Applies a position to everything that is declared inside a span. */
  enclose(span: Span | undefined, position: Position): void {
    if (span) this.#blocks.push({ start: span.start, end: span.end, position });
  }

  /**
   * Applies a position to the rest of a call's chain, and to the variable or
   * function that receives its result.
   */
  extend(call: Call, position: Position): void {
    const { file } = this;
    this.#afterCall.set(call.root, { start: call.start, position });
    const variable = this.assignedTo(call);
    const { prefix: key, routers } = position;
    if (variable !== undefined && variable === routers[0]) {
      this.#afterCall.set(call.root, { start: call.start, position: { ...position, prefix: "" } });
      this.#groups.set(call.root.start, [{ channel: "url", key, children: [variable], mode: "own" }]);
    } else if (variable !== undefined) {
      this.#groupNames.add(variable);
      const mounts: Mount[] = [{ channel: "url", key, children: [variable], routers }];
      const receivers = this.#receiversOf(call);
      if (receivers.length > 0)
        mounts.push({ channel: "url", key: "", children: receivers, routers: [variable] });
      this.#groups.set(call.root.start, mounts);
    } else {
      const receivers = [file.expressions.callAround(call.root.start), call.find("next", /^Map[A-Z]\w{4}/)];
      const children = receivers.flatMap((receiver) => this.#calleeOf(receiver));
      this.#groups.set(
        call.root.start,
        children.length > 0 ? [{ channel: "url", key, children, routers }] : [],
      );
    }
  }

  /** The mounts of all the groups. */
  mounts(): Mount[] {
    return [...this.#groups.values()].flat();
  }

  /** The variable that the result of a call's chain is assigned to. */
  assignedTo({ root }: Call): string | undefined {
    const { file } = this;
    const found = this.values.nameAssigned(root.start);
    if (!found) return undefined;
    const declared = file.layout.declared.get(found.start);
    if (declared) return qualifiedName(declared.symbol);
    if (file.text[found.start - 1] === ".") return this.#fieldName(found.name, found.start);
    const isLocal = file.terms.isLocal(found.start);
    const binding = isLocal ? found.start : file.terms.localAt(found.name, found.start)?.name.start;
    return binding === undefined ? found.name : this.#localName(binding);
  }

  /** Returns the routers that an argument may refer to. */
  named(value: Expression | undefined, depth = 0): Ref[] {
    const { file } = this;
    if (value?.kind === "list" && depth < 3)
      return elementsOf(value).flatMap((each) => this.named(each, depth + 1));
    const last = lastCallOf(value);
    if (!last || depth > 3) return [];
    const { root } = last;
    if (/^(?:require|import|include)$/.test(root.name)) {
      const module = this.values.word(root.arg(0)) ?? literalOf(root.arg(0));
      return module === undefined ? this.named(root.arg(0), depth + 1) : [{ module }];
    }
    const names = [...new Set([last, subjectOf(last)])];
    const terms = names.flatMap((name) => file.termOf(name) ?? []);
    const locals = names.flatMap((name) => (name && !name.inside ? (this.#ownName(name) ?? []) : []));
    // Middleware may wrap a router.
    const wrapped = last.inside && !last.receiver ? this.named(last.arg(-1), depth + 1) : [];
    return [...locals, ...terms, ...wrapped];
  }

  /** Returns the variable at the start of a call's chain, unless the chain creates a new router. */
  #variableOf(call: Call): Ref | undefined {
    let last: Call | undefined;
    for (let link = call.root; link !== call && !link.inside; link = link.next as Call) last = link;
    if (!last || /^(?:new|default|scope|resource|Router|New\w*|Default)$/.test(last.next?.name ?? ""))
      return undefined;
    return this.#ownName(last) ?? this.file.termOf(last);
  }

  /** Names a local variable or a field, which has no term. */
  #ownName(name: Call): string | undefined {
    const { root, receiver } = name;
    if (receiver)
      return receiver === root && /^(?:this|self)$/.test(root.name)
        ? this.#fieldName(name.name, name.start)
        : undefined;
    const local = this.file.terms.localAt(name.name, name.start);
    return local && this.#localName(local.name.start);
  }

  #fieldName(name: string, offset: number): string {
    return qualifiedName({ name, parent: this.file.typeAround(offset)?.owner });
  }

  /** Locals are numbered because a number survives most edits, whereas an offset would not. */
  #localName(start: number): string {
    return getOrCreate(this.#localNames, start, () => `local ${this.#localNames.size}`);
  }

  /** Finds the functions that a variable's group is passed to, which declare their routes on it. */
  #receiversOf(call: Call): Ref[] {
    const { file } = this;
    const name = this.values.nameAssigned(call.root.start)?.name ?? "";
    const scope = file.text.slice(call.end, file.layout.scopes.at(call.start)?.end);
    const uses = new RegExp(
      String.raw`(?<![\w$.])${name.replaceAll("$", "\\$")}(?:\s*[,)]|\.(?=Map[A-Z]\w{4}))`,
      "g",
    );
    return [...scope.matchAll(uses)].flatMap(({ 0: use, index }) => {
      const at = call.end + index;
      return this.#calleeOf(
        use.endsWith(".") ? file.expressions.callAt(at + use.length) : file.expressions.callAround(at),
      );
    });
  }

  #calleeOf(call: Call | undefined): Ref[] {
    const term = this.file.termOf(call);
    return term === undefined ? [] : [term];
  }
}
