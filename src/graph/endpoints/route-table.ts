import { getOrCreate } from "../../core/collections.js";
import { type Channel, joinRoute } from "../../core/endpoints.js";
import type { LinkSet } from "../link-set.js";
import { type Addressed, PathIndex } from "./path-index.js";
import { declarationsOf, indexKeyOf, type LinkedHandler, type LinkedMount } from "./stored.js";

/** A handler at one of its full paths. */
export interface TableRoute extends Addressed {
  handler: LinkedHandler;
  /** The file that declares the route. */
  declarer: string;
}

/**
 * These limits matter because routers that mount one another repeatedly could have any number of prefixes.
 */
const MAX_PREFIXES = 16;
const MAX_DEPTH = 12;
const MAX_KEY_LENGTH = 500;

/** The handlers of a channel whose keys are paths, each with its routers' prefixes applied. */
export class RouteTable {
  readonly routes: TableRoute[] = [];
  readonly #constants = new Map<number, string>();
  /** `#mounts` and `#ownPrefixes` are keyed by the router that they apply to. */
  readonly #mounts = new Map<string, LinkedMount[]>();
  readonly #ownPrefixes = new Map<string, string>();
  readonly #prefixes = new Map<string, string[]>();
  #index: PathIndex<TableRoute> | undefined;

  constructor(set: LinkSet, channel: Channel) {
    const files = declarationsOf(set, indexKeyOf({ channel, key: "" }));
    for (const [, { constants, mounts }] of files) {
      for (const [hash, key] of constants) this.#constants.set(hash, key);
      for (const mount of mounts) if (mount.channel === channel) this.#addMount(mount);
    }
    for (const [declarer, { handlers }] of files)
      for (const handler of handlers) if (handler.channel === channel) this.#addRoutes(declarer, handler);
  }

  get index(): PathIndex<TableRoute> {
    this.#index ??= new PathIndex(this.routes);
    return this.#index;
  }

  /** Substitutes the values of the constants in a key. */
  expand(key: string, depth = 0): string {
    return key
      .replace(/\{@(-?\d+)\}/g, (_, hash: string) => {
        const value = depth < 3 ? this.#constants.get(Number(hash)) : undefined;
        return value === undefined ? "{}" : this.expand(value, depth + 1);
      })
      .slice(0, MAX_KEY_LENGTH);
  }

  #addMount(mount: LinkedMount): void {
    for (const child of mount.children) {
      if (mount.mode === "own") this.#ownPrefixes.set(child, this.#declared(mount.key));
      else getOrCreate(this.#mounts, child, () => []).push(mount);
    }
  }

  #addRoutes(declarer: string, handler: LinkedHandler): void {
    const { routers = [], method } = handler;
    // ASP.NET's prefixes name the controller and the action by these tokens.
    const controller = (): string =>
      routers[0]
        ?.split(/[#.]/)
        .at(-1)
        ?.replace(/Controller$/, "") ?? "";
    for (const prefix of this.#prefixesOf(routers, 0)) {
      const path = joinRoute(prefix, this.#declared(handler.key))
        .replace("[controller]", controller)
        .replace("[action]", handler.action ?? "");
      this.routes.push({ path, method, handler, declarer });
    }
  }

  /** Drops a leading prefix that comes from a setting, since it is usually empty. */
  #declared(key: string): string {
    return this.expand(key).replace(/^\/?(?:\{\})+/, "");
  }

  #prefixesOf(routers: readonly string[], depth: number): string[] {
    const name = routers.join(" ");
    const known = this.#prefixes.get(name);
    if (known || depth > MAX_DEPTH) return known ?? [""];
    // The empty entry stops the recursion if a router leads back to itself.
    this.#prefixes.set(name, []);
    const own = this.#ownPrefixes.get(routers.find((router) => this.#ownPrefixes.has(router)) ?? "") ?? "";
    const mounts = this.#mounts.get(routers.find((router) => this.#mounts.has(router)) ?? "") ?? [];
    const all = mounts.flatMap(({ key, routers: parents, mode }) =>
      this.#prefixesOf(parents, depth + 1).map((prefix) =>
        joinRoute(prefix, this.#declared(key), mode === "replace" ? "" : own),
      ),
    );
    const prefixes = all.length > 0 ? [...new Set(all)].slice(0, MAX_PREFIXES) : [own];
    this.#prefixes.set(name, prefixes);
    return prefixes;
  }
}
