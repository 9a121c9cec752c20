import type { Ref } from "../../../core/endpoints.js";
import { type Call, type Expression, lastCallOf, literalOf, subjectOf } from "../call.js";
import type { FrameworkFile } from "../file.js";
import { handlerOf, memberOf } from "../handlers.js";
import { singular } from "../inflections.js";
import { named, sends } from "../key-readers.js";
import { below, declareRoute, methodsIn, mountAt, pathOf, prefixOf, VERBS } from "../route-readers.js";
import type { Position } from "../routers.js";
import type { CallReader, Frameworks } from "../rule.js";
import { actionFilter, RESOURCE_ACTIONS } from "./resources.js";

const ROUTER = /(?:^|\\)Route\b|^\$(?:router|app|group)\b/;

/** Combines the groups around a call with what the earlier calls in its chain add. */
function positionOf(call: Call, file: FrameworkFile): Position {
  const outer = file.routers.blockAround(call.start) ?? { prefix: "", name: "", routers: [""] };
  const option = (name: RegExp, key: string): Expression | undefined =>
    call.find("receiver", name)?.arg(0) ?? (call.name === "group" ? call.arg(key) : undefined);
  // Slim gives a group its prefix as the first argument.
  const prefix =
    option(/^prefix$/, "prefix") ??
    (call.name === "group" && call.arg(1) && call.arg(0)?.kind === "text" ? call.arg(0) : undefined);
  return {
    ...below(outer, prefixOf(file, prefix)),
    name: outer.name + (literalOf(option(/^(?:name|as)$/, "as")) ?? ""),
    controller: subjectOf(lastCallOf(option(/^controller$/, "controller"))) ?? outer.controller,
  };
}

function actionOf(file: FrameworkFile, controller: Call | string | undefined, action: string): Ref[] {
  if (typeof controller !== "string") return controller ? [memberOf(file, controller, action)] : [];
  return [{ file: `${controller.slice(controller.lastIndexOf("\\") + 1)}.php`, member: action }];
}

const laravelRoute: CallReader = (call, file) => {
  const [listed, ...rest] = call.name === "match" ? call.values : [undefined, ...call.values];
  const [path, handler] = [pathOf(file, rest[0]), call.arg("uses") ?? rest[1]];
  if (path === undefined || !handler) return false;
  const position = positionOf(call, file);
  const action = /^\w+$/.exec(literalOf(handler) ?? "")?.[0];
  const ofGroup = action === undefined ? [] : actionOf(file, position.controller, action);
  if (ofGroup[0] !== undefined) file.link("string", ofGroup[0], call);
  declareRoute(file, call, {
    methods: methodsIn(listed ? file.source.slice(listed) : call.name),
    path,
    position,
    name: literalOf(call.find("next", /^(?:name|setName)$/)?.arg(0) ?? call.arg("as")),
    handler: (label) => (ofGroup.length > 0 ? ofGroup : handlerOf({ file, call, label }, handler)),
  });
  return true;
};

/** `Route::resource("carts.lines", LineController::class)`. */
const resource: CallReader = (call, file) => {
  const names = literalOf(call.arg(0))?.split(".");
  const controller = subjectOf(lastCallOf(call.arg(1))) ?? literalOf(call.arg(1));
  if (!names) return;
  const listOf = (name: string): string | undefined => {
    const list = call.find("next", new RegExp(`^${name}$`))?.inside ?? call.arg(name);
    return list && file.source.slice(list);
  };
  const isKept = actionFilter(
    listOf("only"),
    call.name === "apiResource" ? `create edit ${listOf("except")}` : listOf("except"),
  );
  const base = names
    .map((name, at) => (at < names.length - 1 ? `${name}/{${singular(name)}}` : name))
    .join("/");
  const position = below(positionOf(call, file), base);
  for (const { method, path, laravel: action } of RESOURCE_ACTIONS) {
    if (!isKept(action)) continue;
    const [to, name] = [
      actionOf(file, controller, action),
      `${names.join(".").replace(/.*\//, "")}.${action}`,
    ];
    file.link("string", to[0], call);
    declareRoute(file, call, {
      methods: [method],
      path: path.replace("new", "create"),
      position,
      name,
      handler: () => to,
      isImplied: true,
    });
  }
};

export const LARAVEL: Frameworks = {
  "Laravel, Lumen, Slim": {
    languages: ["php"],
    rules: [
      { calls: `${VERBS}|any|match`, on: ROUTER, read: laravelRoute },
      { calls: "resource|apiResource", on: ROUTER, read: resource },
      {
        calls: "group",
        on: ROUTER,
        read: (call, file) => file.routers.enclose(call.inside, positionOf(call, file)),
      },
      {
        calls: "route|to_route|signedRoute|temporarySignedRoute|redirectToRoute|generateUrl",
        on: /^$|^(?:redirect|URL|Redirect|\$this)$/,
        read: sends("route-name", named(0)),
      },
      { calls: "generate", on: /router|urlGenerator/i, read: sends("route-name", named(0)) },
    ],
  },
  "Laravel's files of routes": {
    languages: ["php"],
    needs: /\bRoute::/,
    rules: [
      {
        text: /['"]\/?([\w/-]+\.php)['"]/g,
        match: ({ 1: name = "", index }, file) => {
          const position = file.routers.blockAround(index) ?? { prefix: "", name: "", routers: [""] };
          mountAt(file, position, [{ file: name }], position.prefix === "" ? undefined : "replace");
        },
      },
    ],
  },
};
