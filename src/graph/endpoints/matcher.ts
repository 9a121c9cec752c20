import { getOrCreate } from "../../core/collections.js";
import type { Channel, Sender } from "../../core/endpoints.js";
import { roleOf } from "../../core/file-role.js";
import type { Role } from "../../core/uses.js";
import type { LinkSet } from "../link-set.js";
import { nearestTo } from "../locations.js";
import { RouteTable } from "./route-table.js";
import { declarationsOf, hasPaths, indexKeyOf, type LinkedHandler } from "./stored.js";

/** One sender's link to one handler. */
export interface Match {
  line: number;
  role: Role;
  isResolved: boolean;
  path: string;
  mark: number;
}

interface Candidate {
  handler: LinkedHandler;
  declarer: string;
}

/**
 * `isUnique` means that a program has one handler per key, so several handlers
 * must belong to several programs.
 */
const CHANNELS: Record<Channel, { role: Role; isUnique: boolean }> = {
  url: { role: "route", isUnique: true },
  procedure: { role: "route", isUnique: true },
  "route-name": { role: "route", isUnique: true },
  rpc: { role: "route", isUnique: false },
  event: { role: "event", isUnique: false },
  message: { role: "event", isUnique: false },
  table: { role: "string", isUnique: false },
  helper: { role: "template", isUnique: true },
  store: { role: "event", isUnique: true },
  schema: { role: "use", isUnique: false },
  "schema-type": { role: "use", isUnique: true },
  macro: { role: "call", isUnique: true },
};

/** A key with more handlers than this is too ambiguous to link. */
const MAX_HANDLERS = 16;

/** Finds the handlers of senders within one set of links. */
export class Matcher {
  readonly #tables = new Map<Channel, RouteTable>();
  readonly #byKey = new Map<string, Candidate[]>();
  readonly #isTest = new Map<string, boolean>();

  constructor(private readonly set: LinkSet) {}

  /** `user` is the path of the sender's file. */
  matchesOf(sender: Sender, user: string): Match[] {
    const { role, isUnique } = CHANNELS[sender.channel];
    const { items, isExact } = this.#candidatesOf(sender, user);
    const isInScope = ({ handler }: Candidate): boolean => handler.scope === sender.scope;
    const scoped = items.some(isInScope) ? items.filter(isInScope) : items;
    const targets = distinctTargets(
      isUnique || scoped.length > MAX_HANDLERS ? nearest(scoped, user) : scoped,
    );
    if (targets.length > MAX_HANDLERS) return [];
    const isResolved = isUnique && isExact && distinctTargets(scoped).length === 1;
    return targets.map(({ path, mark }) => ({ line: sender.line, role, isResolved, path, mark }));
  }

  #candidatesOf({ channel, key, method }: Sender, user: string): { items: Candidate[]; isExact: boolean } {
    // What a test declares exists only while tests run.
    const isVisible = ({ declarer }: Candidate): boolean => this.#inTest(user) || !this.#inTest(declarer);
    if (hasPaths(channel)) {
      const table = getOrCreate(this.#tables, channel, () => new RouteTable(this.set, channel));
      return table.index.match(table.expand(key), method, isVisible);
    }
    const all = getOrCreate(this.#byKey, `${channel} ${key}`, () =>
      declarationsOf(this.set, indexKeyOf({ channel, key })).flatMap(([declarer, { handlers }]) =>
        handlers
          .filter((handler) => handler.channel === channel && handler.key === key)
          .map((handler) => ({ handler, declarer })),
      ),
    );
    return { items: all.filter(isVisible), isExact: true };
  }

  #inTest(path: string): boolean {
    return getOrCreate(this.#isTest, path, () => roleOf(path) === "test");
  }
}

function nearest(candidates: readonly Candidate[], user: string): readonly Candidate[] {
  if (candidates.length < 2) return candidates;
  const paths = candidates.map(({ declarer }) => declarer);
  const near = new Set(paths.includes(user) ? [user] : nearestTo(user, paths));
  return candidates.filter(({ declarer }) => near.has(declarer));
}

function distinctTargets(candidates: readonly Candidate[]): LinkedHandler[] {
  return [...new Map(candidates.map(({ handler }) => [`${handler.mark} ${handler.path}`, handler])).values()];
}
