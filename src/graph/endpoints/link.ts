import type { Endpoints, Handler, Ref, Sender } from "../../core/endpoints.js";
import type { Mention, Place } from "../graph.js";
import { linkerOf } from "../languages/registry.js";
import { isEntity, type Module } from "../linker.js";
import { marksOf } from "../marks.js";
import { hashOf } from "../names.js";
import type { NameResolver } from "../resolver.js";
import { type Entity, symbolsOf, type Unit } from "../unit.js";
import { fileEndpoints } from "./file-routes.js";
import { follow } from "./refs.js";
import { hasPaths, type LinkedEndpoints, type LinkedHandler } from "./stored.js";

/**
 * Resolves the names in a file's framework declarations. Its senders are matched later,
 * once all handlers are known.
 */
export function linkEndpoints(
  resolver: NameResolver,
  unit: Unit,
): { endpoints: LinkedEndpoints; mentions: Mention[] } {
  const linker = new EndpointLinker(resolver, unit);
  for (const endpoints of [unit.outline.uses?.endpoints, fileEndpoints(unit)])
    if (endpoints) linker.add(endpoints);
  return linker;
}

class EndpointLinker {
  readonly endpoints: LinkedEndpoints = { senders: [], handlers: [], mounts: [], constants: [] };
  readonly mentions: Mention[] = [];

  constructor(
    private readonly resolver: NameResolver,
    private readonly unit: Unit,
  ) {}

  add({ senders = [], handlers = [], mounts = [], constants = [], links = [] }: Endpoints): void {
    const { endpoints } = this;
    for (const sender of senders) endpoints.senders.push({ ...sender, key: this.#keyOf(sender) });
    for (const handler of handlers) endpoints.handlers.push(...this.#linkHandler(handler));
    for (const mount of mounts) {
      const [children, routers] = [this.#routerNames(mount.children), this.#routerNames(mount.routers)];
      if (children.length > 0)
        endpoints.mounts.push({ ...mount, key: this.#keyOf(mount), children, routers });
    }
    for (const [name, key] of constants)
      endpoints.constants.push([hashOf(`${this.unit.path}#${name}`), this.#keyOf({ channel: "url", key })]);
    for (const { line, role, to } of links) this.#mention(this.#follow(to), line, role);
  }

  #linkHandler({ to, routers, isImplied, ...handler }: Handler): LinkedHandler[] {
    // An argument of a handler factory may be a mere field, so other candidates are preferred.
    const candidates = to.filter((each) => this.#follow(each));
    const ref = candidates.find((each) => !isField(this.#follow(each))) ?? candidates[0];
    let found = ref === undefined ? undefined : this.#follow(ref);
    if (!found && isImplied) return [];
    // Ordinary linking does not see a handler that is named by a string, so its mention is added here.
    if (typeof ref === "object") this.#mention(found, handler.line, "string");
    const callee = found && !isEntity(found) ? found.callee?.() : undefined;
    if (isEntity(callee)) found = callee;
    const target = isEntity(found)
      ? { path: found.unit.path, mark: marksOf(found.unit).bySymbol[found.symbols[0] as number] as number }
      : { path: found?.paths[0] ?? this.unit.path, mark: 0 };
    const linked: LinkedHandler = { ...handler, key: this.#keyOf(handler), ...target };
    if (routers) linked.routers = this.#routerNames(routers);
    return [linked];
  }

  #mention(found: Entity | Module | undefined, line: number, kind: Mention["kind"]): void {
    if (!found) return;
    const places: Place[] = isEntity(found)
      ? [{ path: found.unit.path, symbol: found.symbols[0] }]
      : found.paths.map((path) => ({ path }));
    const isGuessed = isEntity(found)
      ? found.unit !== this.unit && linkerOf(this.unit.file).isGuesswork
      : found.isGuessed;
    for (const target of places)
      this.mentions.push({ line, kind, confidence: isGuessed ? "guessed" : "resolved", target });
  }

  /** A module means those routers of its files that nothing else mounts. */
  #routerNames(refs: readonly Ref[] = []): string[] {
    return refs.flatMap((ref) => {
      if (typeof ref === "string") return `${this.unit.path}#${ref}`;
      const found = this.#follow(ref);
      if (isEntity(found)) return `${found.unit.path}#${found.name}`;
      const callee = found?.callee?.();
      const files = found?.paths.map((path) => `${path}#`) ?? [];
      return isEntity(callee) ? [`${callee.unit.path}#${callee.name}`, ...files] : files;
    });
  }

  /** A constant is identified by its file and its last name, since an object's member may not be a symbol. */
  #keyOf({ channel, key }: Pick<Sender, "channel" | "key">): string {
    if (!hasPaths(channel)) return key;
    return key.replace(/\{#(\d+)\}/g, (_, term: string) => {
      const [name = "", receiver = -1] = this.unit.outline.uses?.terms[Number(term)] ?? [];
      const found = this.#follow(Number(term)) ?? (receiver < 0 ? undefined : this.#follow(receiver));
      const path = isEntity(found) ? found.unit.path : found?.paths[0];
      return path === undefined ? "{}" : `{@${hashOf(`${path}#${name}`)}}`;
    });
  }

  #follow(ref: Ref): Entity | Module | undefined {
    return follow(this.resolver, this.unit, ref);
  }
}

function isField(found: Entity | Module | undefined): boolean {
  return (
    isEntity(found) && symbolsOf(found).every(({ kind, type }) => kind === "property" && type !== undefined)
  );
}
