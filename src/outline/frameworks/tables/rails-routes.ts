import { joinRoute, type Ref } from "../../../core/endpoints.js";
import { type Call, lastCallOf, literalOf } from "../call.js";
import type { FrameworkFile } from "../file.js";
import { plural, singular, underscore } from "../inflections.js";
import { below, declareRoute, methodsIn, prefixOf, VERBS } from "../route-readers.js";
import type { Position } from "../routers.js";
import type { CallReader, Frameworks } from "../rule.js";
import { actionFilter, RESOURCE_ACTIONS } from "./resources.js";

function positionOf(call: Call, file: FrameworkFile): Position {
  return file.routers.blockAround(call.start) ?? { prefix: "", name: "", routers: [] };
}

function option(call: Call, name: string): string | undefined {
  return literalOf(call.arg(name));
}

/** Puts a controller into the module of its scope, unless it starts with a slash. */
function inModule({ module = "" }: Position, controller: string): string {
  return joinRoute(controller.startsWith("/") ? "" : module, controller).slice(1);
}

function actionOf(controller: string, action: string): Ref {
  return { file: `controllers/${controller}_controller.rb`, member: action };
}

function filterOf(call: Call, file: FrameworkFile): (action: string) => boolean {
  const [only, except] = [call.arg("only"), call.arg("except")];
  return actionFilter(only && file.source.slice(only), except && file.source.slice(except));
}

const scope: CallReader = (call, file) => {
  const outer = positionOf(call, file);
  const first = literalOf(call.arg(0));
  const own = call.name === "namespace" ? first : undefined;
  const [module, name] = [option(call, "module") ?? own, option(call, "as") ?? own];
  const controller = call.name === "controller" ? first : option(call, "controller");
  file.routers.enclose(call.block, {
    ...below(outer, call.name === "controller" ? "" : prefixOf(file, call.arg("path", 0))),
    module: module === undefined ? outer.module : inModule(outer, module),
    name: name === undefined ? outer.name : `${outer.name}${name}_`,
    controller: controller === undefined ? outer.controller : inModule(outer, controller),
  });
};

const resources: CallReader = (call, file) => {
  const outer = positionOf(call, file);
  const [isMany, isKept] = [call.name === "resources", filterOf(call, file)];
  for (const name of call.values.flatMap((value) => literalOf(value) ?? [])) {
    const controller = inModule(
      outer,
      joinRoute(option(call, "module") ?? "", option(call, "controller") ?? plural(name)).slice(1),
    );
    const position = below(outer, option(call, "path") ?? name);
    const many = option(call, "as") ?? name;
    const one = isMany ? singular(many) : many;
    const member = { prefix: joinRoute(position.prefix, isMany ? "{id}" : ""), name: outer.name + one };
    const collection = {
      prefix: position.prefix,
      name: outer.name + (isMany && one === many ? `${many}_index` : many),
    };
    const byName = new Map<string, Ref[]>();
    for (const { method, path, rails: action } of RESOURCE_ACTIONS) {
      if (!isKept(action) || (action === "index" && !isMany)) continue;
      const to = actionOf(controller, action);
      declareRoute(file, call, {
        methods: [method],
        path: isMany ? path : path.replace("{id}", ""),
        position,
        handler: () => [to],
        isImplied: true,
      });
      const helper = /^(?:new|edit)$/.test(action)
        ? `${action}_${member.name}`
        : (path === "" ? collection : member).name;
      byName.set(helper, [...(byName.get(helper) ?? []), to]);
    }
    for (const [helper, to] of byName) file.handle("route-name", helper, call, to, { isImplied: true });
    const prefix = joinRoute(position.prefix, isMany ? `{${one}_id}` : "");
    file.routers.enclose(call.block, {
      ...outer,
      prefix,
      name: `${member.name}_`,
      controller,
      resource: { member, collection },
    });
  }
};

/** `get "cart" => "carts#show"`, `post :pay, on: :member`, `root "carts#index"` and the like. */
const verb: CallReader = (call, file) => {
  const outer = positionOf(call, file);
  const [first] = call.args;
  const isRocket = first?.key?.kind === "text" && file.text[first.key.start] !== ":";
  const path = call.name === "root" ? "" : literalOf(isRocket ? first.key : call.arg(0));
  if (path === undefined) return true;
  const target = isRocket ? first.value : call.arg("to", ...(call.name === "root" ? [0] : []));
  const words = path
    .split("/")
    .filter((word) => /^[\w-]+$/.test(word))
    .map((word) => word.replaceAll("-", "_"));
  const [action = words.at(-1), named] =
    (literalOf(target) ?? option(call, "action"))?.split("#").reverse() ?? [];
  const own =
    named ?? option(call, "controller") ?? (outer.controller ? undefined : words.slice(0, -1).join("/"));
  const controller = own === undefined ? outer.controller : inModule(outer, own);
  const on = option(call, "on") ?? outer.resource?.on;
  const part = on === "member" || on === "collection" ? outer.resource?.[on] : undefined;
  const ownName = call.name === "root" ? "root" : words.join("_");
  // If several routes share a path, the first gets its name.
  const isNamed = !/[:*]/.test(path) && !file.isRepeated(`${outer.prefix} ${on} ${ownName}`);
  const name = option(call, "as") ?? (isNamed ? ownName : undefined);
  const via = call.arg("via");
  declareRoute(file, call, {
    methods:
      call.name === "root"
        ? ["GET"]
        : methodsIn(via && call.name === "match" ? file.source.slice(via) : call.name),
    path,
    position: part ? { ...outer, prefix: part.prefix, name: "" } : outer,
    name: part && name ? `${name}_${part.name}` : name,
    handler: () =>
      lastCallOf(target) || typeof controller !== "string" || !action ? [] : [actionOf(controller, action)],
  });
  return true;
};

const memberOrCollection: CallReader = (call, file) => {
  const outer = positionOf(call, file);
  const on = call.name === "member" ? "member" : "collection";
  if (outer.resource) file.routers.enclose(call.block, { ...outer, resource: { ...outer.resource, on } });
};

/** `get "/carts", CartController, :index`, `live "/cart", CartLive` and `resources "/carts", CartController`. */
const phoenixRoute: CallReader = (call, file) => {
  const [path, module] = [literalOf(call.arg(0)), lastCallOf(call.arg(1))?.name];
  if (path === undefined || module === undefined) return false;
  const position = positionOf(call, file);
  const handler = (member: string | undefined) => (): Ref[] => [{ file: `${underscore(module)}.ex`, member }];
  if (call.name !== "resources") {
    const isLive = call.name === "live";
    declareRoute(file, call, {
      methods: isLive ? ["GET"] : methodsIn(call.name),
      path,
      position,
      handler: handler(isLive ? "mount" : literalOf(call.arg(2))),
    });
    return true;
  }
  const [inner, isKept] = [below(position, path), filterOf(call, file)];
  for (const { method, path: rest, rails } of RESOURCE_ACTIONS) {
    const action = rails.replace("destroy", "delete");
    if (isKept(action))
      declareRoute(file, call, {
        methods: [method],
        path: rest,
        position: inner,
        handler: handler(action),
        isImplied: true,
      });
  }
  file.routers.enclose(call.block, below(inner, `{${singular(path.replace(/.*\//, ""))}_id}`));
  return true;
};

export const RAILS_ROUTES: Frameworks = {
  "Rails' routes": {
    languages: ["ruby"],
    needs: /routes\.draw|^ *resources :\w+/m,
    rules: [
      { calls: "namespace|scope|controller", on: /^$/, read: scope },
      { calls: "resources?", on: /^$/, read: resources },
      { calls: "member|collection", on: /^$/, read: memberOrCollection },
      { calls: `${VERBS}|match|root`, on: /^$/, read: verb },
    ],
  },
  "Rails' URL helpers": {
    languages: ["ruby"],
    rules: [
      {
        calls: "\\w+_(?:path|url)",
        on: /^$|(?:url_helpers|helpers|main_app|Routes)$/,
        read: (call, file) => {
          if (!file.terms.localAt(call.name, call.start) && !file.symbolNamed(call.name))
            file.send("route-name", call.name.slice(0, call.name.lastIndexOf("_")), call);
        },
      },
    ],
  },
  Phoenix: {
    languages: ["elixir"],
    needs: /:router\b|Phoenix\.Router/,
    rules: [
      {
        calls: "scope",
        read: (call, file) =>
          file.routers.enclose(
            call.block,
            below(positionOf(call, file), prefixOf(file, call.arg("path", 0))),
          ),
      },
      { calls: `${VERBS}|live|resources`, read: phoenixRoute },
    ],
  },
};
