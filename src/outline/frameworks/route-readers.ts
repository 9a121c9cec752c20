import { joinRoute, type Mount, type Ref } from "../../core/endpoints.js";
import { isTypeWithMembers, qualifiedName } from "../../core/outline.js";
import { type Call, type Expression, elementsOf, type Selector } from "./call.js";
import type { FrameworkFile } from "./file.js";
import { handlerOf } from "./handlers.js";
import { routePaths } from "./paths.js";
import type { Position } from "./routers.js";
import type { CallReader } from "./rule.js";

// The building blocks of the router tables. Each function takes a description of a
// framework's calls and returns a reader.

export const VERBS = "get|post|put|patch|delete|head|options";
export const CAPITAL_VERBS = "Get|Post|Put|Patch|Delete|Head|Options";
const VERB = new RegExp(VERBS, "gi");

/** The HTTP methods that a piece of source names. */
export function methodsIn(text: string): string[] {
  return [...new Set(text.toUpperCase().match(VERB))];
}

interface Declaration {
  methods: readonly string[];
  path: string;
  position: Position;
  /** Returns the handler. `label` is the name to use if the handler is anonymous. */
  handler(label: string): Ref[];
  name?: string;
  scope?: string;
  isImplied?: boolean;
  action?: string;
}

/** Declares a route. An empty list of methods means any method. */
export function declareRoute(file: FrameworkFile, call: Call, route: Declaration): Ref[] {
  const { methods, position, name, scope, isImplied, action } = route;
  const paths = routePaths(route.path).map((path) => joinRoute(position.prefix, path));
  const to = route.handler(`${methods[0] ?? "ANY"} ${paths.at(-1)?.replace(/\{#\d+\}/g, "{}")}`);
  for (const method of methods.length > 0 ? methods : [undefined])
    for (const path of paths)
      file.handle("url", path, call, to, { method, routers: position.routers, isImplied, action });
  if (name) file.handle("route-name", position.name + name, call, to, { scope, isImplied });
  return to;
}

/** Reads a prefix and normalises it like a route. */
export function prefixOf(file: FrameworkFile, expression: Expression | undefined): string | undefined {
  const path = pathOf(file, elementsOf(expression).at(-1));
  return path === undefined ? undefined : routePaths(path)[0];
}

export interface RouteShape {
  path?: readonly Selector[];
  handler?: readonly Selector[];
  /** The argument that lists the methods, if the call's name does not include one. */
  methods?: readonly Selector[];
  /** The default method. If it is absent, any method matches. */
  method?: string;
  /** The argument with the route's name. A later `name(…)` in the chain gives one too. */
  name?: readonly Selector[];
  /** Whether the call is a route at all. */
  when?(call: Call, file: FrameworkFile): boolean;
}

/** Reads a route such as `app.get("/carts/:id", show)`. The path may come from the enclosing group alone. */
export function route(shape: RouteShape = {}): CallReader {
  return (call, file) => {
    if (shape.when?.(call, file) === false) return false;
    const position = file.routers.at(call);
    const argument = call.arg(...(shape.path ?? [0]));
    const written = elementsOf(argument).flatMap((each) => pathOf(file, each) ?? []);
    const handler = call.arg(...(shape.handler ?? [-1]));
    const hasHandler =
      file.isAnnotation(call) || call.block || (handler && (handler !== argument || written.length === 0));
    if (
      !hasHandler ||
      (written.length === 0 &&
        (position.prefix === "" || (argument && call.values.length > 1)) &&
        !call.block)
    )
      return false;
    const name = file.values.word(
      call.arg(...(shape.name ?? [])) ?? call.find("next", /^(?:name|Name|WithName)$/)?.arg(0),
    );
    let to: Ref[] | undefined;
    for (const each of written.length > 0 ? written : [""]) {
      // Go's patterns may start with the method.
      const [, method, path = each] = /^([A-Z]+) +(.*)/.exec(each) ?? [];
      const methods = method ? [method] : methodsOf(call, file, shape);
      to = declareRoute(file, call, {
        methods,
        path,
        position,
        name,
        handler: (label) => to ?? handlerOf({ file, call, label }, handler),
      });
    }
    return true;
  };
}

/** Reads a declared path. A leading variable is dropped, since it is a setting that is usually empty. */
export function pathOf(file: FrameworkFile, expression: Expression | undefined): string | undefined {
  return file.values
    .text(expression)
    ?.replace(/^\{=\w*\}/, "")
    .replaceAll("{=", "{");
}

function methodsOf(call: Call, file: FrameworkFile, shape: RouteShape): string[] {
  const listed = call.arg(...(shape.methods ?? [])) ?? call.find("next", /^Methods$/)?.inside;
  const methods = methodsIn(listed ? file.source.slice(listed) : call.name.replace(/^del$/, "delete"));
  return methods.length === 0 && shape.method ? [shape.method] : methods;
}

/** Returns the position with a prefix appended. */
export function below(position: Position, prefix: string | undefined): Position {
  return prefix ? { ...position, prefix: joinRoute(position.prefix, prefix) } : position;
}

/**
 * Reads a group such as `api.Group("/v1")`. The prefix applies to the routes in its block or function, or
 * else to those declared on its result.
 */
export function group(...prefix: Selector[]): CallReader {
  return (call, file) => {
    const position = below(file.routers.at(call), prefixOf(file, call.arg(...prefix)));
    const body = call.block ?? call.values.find(({ kind }) => kind === "function");
    if (body) file.routers.enclose(body, position);
    else file.routers.extend(call, position);
  };
}

interface MountShape {
  prefix?: readonly Selector[];
  /** Selects the router. By default any argument may be a router. */
  router?: readonly Selector[];
  /** Whether the prefix replaces the router's own prefix. */
  replaces?: true;
}

/**
 * Reads a mount such as `app.use("/carts", carts)`. Routes written among its arguments get the prefix too.
 */
export function mount(shape: MountShape): CallReader {
  return (call, file) => {
    const argument = call.arg(...(shape.prefix ?? []));
    const prefix = prefixOf(file, argument);
    const values = shape.router ? [call.arg(...shape.router)] : call.values;
    const children = values.flatMap((value) =>
      prefix && value === argument ? [] : file.routers.named(value),
    );
    const position = below(file.routers.at(call), prefix);
    file.routers.enclose(call.inside, position);
    mountAt(file, position, children, shape.replaces && prefix !== undefined ? "replace" : undefined);
  };
}

export function mountAt(
  file: FrameworkFile,
  position: Position,
  children: Ref[],
  mode?: Mount["mode"],
): void {
  const { prefix: key, routers } = position;
  if (children.length > 0) file.found.mounts.push({ channel: "url", key, children, routers, mode });
}

/** Reads a call such as `cartRoutes()`, whose function declares routes inside the caller's groups. */
export const mountCallee: CallReader = (call, file) => {
  const isMacro = file.text[call.start + call.name.length] === "!";
  const term = call.inside && !isMacro ? file.termOf(call) : undefined;
  if (term !== undefined)
    mountAt(file, file.routers.blockAround(call.start) ?? file.routers.at(call.root), [term]);
};

/** Reads a router's own prefix, as in `carts = APIRouter(prefix="/carts")`. */
export function ownPrefix(...prefix: Selector[]): CallReader {
  return (call, file) => {
    const key = prefixOf(file, call.arg(...prefix));
    const variable = key === undefined ? undefined : file.routers.assignedTo(call);
    if (variable !== undefined)
      mountAt(file, { prefix: key ?? "", routers: [], name: "" }, [variable], "own");
  };
}

interface AnnotationShape {
  path: readonly Selector[];
  methods?: readonly Selector[];
  /** Another annotation of the same method that may hold the path. */
  pathAnnotation?: string;
  /**
   * With `down`, a controller without a prefix uses its base's. With `up`, a base's routes get
   * the prefixes of its subclasses.
   */
  inherits?: "down" | "up";
}

/**
 * Reads an annotation such as `@GetMapping("/{id}")`. On a method it is a route, and on a
 * class it is the routes' prefix.
 */
export function annotatedRoute(shape: AnnotationShape): CallReader {
  return (call, file) => {
    const annotated = file.annotated(call);
    if (!annotated) return;
    const name = qualifiedName(annotated.symbol);
    const type = isTypeWithMembers(annotated.symbol.kind)
      ? annotated
      : file.typeAround(annotated.definition.nameStart);
    const bases = type ? file.basesOf(type) : [];
    const position: Position = { prefix: "", name: "", routers: [] };
    if (type === annotated) {
      const prefixed = below(position, prefixOf(file, call.arg(...shape.path)));
      mountAt(file, prefixed, [name], "own");
      if (shape.inherits === "up") mountAt(file, prefixed, bases);
      return;
    }
    const siblings = file.annotationsOf(annotated);
    const pathless = (each: Call): boolean => methodsIn(each.name).length > 0 && !each.arg(...shape.path);
    if (call.name === shape.pathAnnotation && siblings.some(pathless)) return;
    const withPaths = pathless(call) ? siblings.filter((each) => each.name === shape.pathAnnotation) : [call];
    const paths = withPaths
      .flatMap((each) => elementsOf(each.arg(...shape.path)))
      .flatMap((each) => pathOf(file, each) ?? []);
    const routers = [type ? qualifiedName(type.symbol) : name, ...(shape.inherits === "down" ? bases : [])];
    const prefixName = type && file.annotationsOf(type).map((each) => file.values.word(each.arg("name")));
    for (const path of paths.length > 0 ? paths : [""]) {
      const isAbsolute = shape.inherits === "down" && /^~?\//.test(path);
      declareRoute(file, call, {
        methods: methodsOf(call, file, shape),
        path,
        position: { prefix: "", name: prefixName?.join("") ?? "", routers: isAbsolute ? [] : routers },
        name: file.values.word(call.arg("name", "Name")),
        action: shape.inherits === "down" ? annotated.symbol.name : undefined,
        handler: () => [name],
      });
    }
  };
}
