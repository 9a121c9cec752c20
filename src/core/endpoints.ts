// The routes, events and other framework connections that a file declares. A sender is linked to a handler
// that has the same key on the same channel. docs/graph.md describes what is linked.

export type Channel =
  | "url"
  | "procedure"
  | "route-name"
  | "rpc"
  | "event"
  | "message"
  | "table"
  | "macro"
  | "helper"
  | "store"
  | "schema"
  | "schema-type";

/**
 * Names a file by the end of its path. A name that starts with `./` or `../` is
 * relative to the referring file.
 */
export interface FileName {
  file: string;
  /** The suffixes that may follow `file`, such as `.html.erb`. */
  endings?: readonly string[];
  /** A symbol of that file, or a member that its class inherits. */
  member?: string;
}

/**
 * A target for the linker to resolve: a term's index, the qualified name of one of the file's own symbols or
 * local routers, a module as an import would name it, or a file. A dotted module name may end in a symbol.
 */
export type Ref = number | string | { module: string } | FileName;

/**
 * Code that sends to a key, such as an HTTP request. On the channels `url` and `procedure` the key is a
 * path, in which `{id}` matches one segment, `{*rest}` matches any number, and `{#12}` is the value of
 * the constant named by term 12.
 */
export interface Sender {
  channel: Channel;
  key: string;
  line: number;
  /** An HTTP method in upper case. If it is absent, any method matches. */
  method?: string;
  /** Chooses among handlers with the same key, as a route's namespace or an RPC's service does. */
  scope?: string;
}

export interface Handler extends Sender {
  /**
   * The candidates for the handling code. The first that resolves is used, or the file itself if none does.
   */
  to: Ref[];
  /**
   * The candidates for the handler's router, innermost first. The first mounted router supplies the prefixes.
   */
  routers?: Ref[];
  /** True if the handler exists only when `to` resolves, as with the actions of a resource. */
  isImplied?: boolean;
  /** The text that replaces `[action]` in the handler's path. */
  action?: string;
}

/** Mounts routers under a prefix of a parent router. */
export interface Mount {
  channel: Channel;
  key: string;
  children: Ref[];
  /** The candidates for the parent router, as in `Handler.routers`. */
  routers?: Ref[];
  /**
   * `own` declares a prefix that the router has wherever it is mounted. `replace` overrides such a prefix.
   */
  mode?: "own" | "replace";
}

/**
 * A mention that names its target directly and so needs no key. It is dropped if the target does not resolve.
 */
export interface NamedLink {
  line: number;
  role: "use" | "string" | "template" | "event" | "route";
  to: Ref;
}

export interface Endpoints {
  senders?: Sender[];
  handlers?: Handler[];
  mounts?: Mount[];
  /** The constants holding URL paths that other files can refer to by name. */
  constants?: [name: string, key: string][];
  links?: NamedLink[];
}

/** Joins parts of a route, whichever of them have slashes at their ends. */
export function joinRoute(...parts: string[]): string {
  return `/${parts.join("/").split("/").filter(Boolean).join("/")}`;
}
