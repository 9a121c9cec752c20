import { qualifiedName } from "../../../core/outline.js";
import { type Call, lastCallOf, literalOf } from "../call.js";
import type { FrameworkFile } from "../file.js";
import { handlerOf, memberOf } from "../handlers.js";
import { pathOfPattern, routePaths } from "../paths.js";
import {
  below,
  declareRoute,
  methodsIn,
  mount,
  mountAt,
  ownPrefix,
  pathOf,
  route,
  VERBS,
} from "../route-readers.js";
import type { CallReader, Frameworks, SymbolRule } from "../rule.js";
import { RESOURCE_ACTIONS } from "./resources.js";

/** `path("carts/", view, name="carts")`, or the same with `include(…)`. */
const djangoPath: CallReader = (call, file) => {
  const view = call.arg(1, "view");
  const written = pathOf(file, call.arg(0, "route"));
  const path = call.name === "path" ? written : written && pathOfPattern(written);
  const position = file.routers.at(call);
  const last = lastCallOf(view);
  if (last?.name === "include" || last?.name === "urls") {
    const inner = below(position, routePaths(path ?? "")[0]);
    file.routers.enclose(view, inner);
    mountAt(file, inner, file.routers.named(view));
  } else if (view && path !== undefined) {
    declareRoute(file, call, {
      methods: [],
      path,
      position,
      name: file.values.word(call.arg("name")),
      scope: file.find(/^app_name = ["'](\w+)/m),
      handler: (label) => handlerOf({ file, call, label }, view),
    });
  }
  return true;
};

/** `router.register("carts", CartViewSet)`. An action that the view set inherits from a library leads to its class. */
const viewSet: CallReader = (call, file) => {
  const [prefix, type] = [literalOf(call.arg(0, "prefix")), lastCallOf(call.arg(1, "viewset"))];
  const term = file.termOf(type);
  if (prefix === undefined || term === undefined) return;
  const position = below(file.routers.at(call), pathOfPattern(prefix));
  const base = file.values.word(call.arg("basename", 2)) ?? type?.name.replace(/ViewSet$/, "").toLowerCase();
  mountAt(file, position, [term]);
  for (const { method, path, drf } of RESOURCE_ACTIONS) {
    const name = method === "GET" ? `${base}-${path === "" ? "list" : "detail"}` : undefined;
    if (drf)
      declareRoute(file, call, {
        methods: [method],
        path,
        position,
        name,
        handler: () => [memberOf(file, type, drf), term],
      });
  }
};

/** `@action(detail=True, methods=["post"])` in a view set. */
const viewSetAction: CallReader = (call, file) => {
  const [method, detail, methods] = [
    file.annotated(call)?.symbol,
    call.arg("detail"),
    call.arg("methods", 0),
  ];
  if (method?.parent === undefined || !detail) return;
  const name = file.values.word(call.arg("url_path")) ?? method.name;
  declareRoute(file, call, {
    methods: methods ? methodsIn(file.source.slice(methods)) : ["GET"],
    path: lastCallOf(detail)?.name === "True" ? `{id}/${pathOfPattern(name)}` : pathOfPattern(name),
    position: { prefix: "", name: "", routers: [method.parent] },
    handler: () => [qualifiedName(method)],
  });
};

/** Reads `router.urls`, wherever it appears among the patterns. */
const routerUrls: CallReader = (call, file) => {
  const outer = { prefix: "", name: "", routers: [...file.namesAround(call.start), ""] };
  const router = file.termOf(call.receiver);
  if (router !== undefined) mountAt(file, file.routers.blockAround(call.start) ?? outer, [router]);
};

/** A view set has the actions of its bases too. */
const inheritedActions: SymbolRule = {
  symbols: /ViewSet$/,
  visit: (type, file) =>
    mountAt(file, { prefix: "", name: "", routers: [qualifiedName(type.symbol)] }, file.basesOf(type)),
};

const decoratedRoute = route({
  path: [0, "path", "rule"],
  methods: ["methods"],
  method: "GET",
  when: isRouteDecorator,
});

/** Excludes decorators such as `@mock.patch("shop.pay")`. */
function isRouteDecorator(call: Call, file: FrameworkFile): boolean {
  return /^(?:\/|$|\{#)/.test(pathOf(file, call.arg(0, "path", "rule")) ?? "?");
}

/** A route of Flask is named after its function, within its blueprint. */
const namedRoute: CallReader = (call, file) => {
  const to = decoratedRoute(call, file) === true ? file.found.handlers.at(-1)?.to : undefined;
  const name = to && (file.values.word(call.arg("endpoint", "name")) ?? file.annotated(call)?.symbol.name);
  const blueprint = lastCallOf(file.values.valueOf(call.root));
  if (name) file.handle("route-name", name, call, to, { scope: literalOf(blueprint?.arg(0)) });
  return to !== undefined;
};

/** `reverse("shop:cart")` and `url_for("shop.cart")`. */
const sendName: CallReader = (call, file) => {
  const names =
    file.values.word(call.arg(0, "viewname", "endpoint"))?.split(call.name === "url_for" ? "." : ":") ?? [];
  if (!names[0]?.includes("/")) file.send("route-name", names.at(-1), call, { scope: names.at(-2) });
};

export const PYTHON_WEB: Frameworks = {
  Django: {
    languages: ["python"],
    needs: /urlpatterns|django\.(?:conf\.)?urls/,
    rules: [{ calls: "path|re_path|url", on: /^(?:urls)?$/, read: djangoPath }],
  },
  "Django REST framework": {
    languages: ["python"],
    rules: [
      { calls: "register", on: /router/i, read: viewSet },
      { calls: "urls", on: /router$/i, isValue: true, read: routerUrls },
      { calls: "action", isAnnotation: true, read: viewSetAction },
      inheritedActions,
    ],
  },
  "Flask, and the decorators of FastAPI, Sanic and Bottle": {
    languages: ["python"],
    rules: [
      { calls: `${VERBS}|route|api_route|websocket`, isAnnotation: true, read: namedRoute },
      { calls: "Blueprint", read: ownPrefix("url_prefix") },
      { calls: "register_blueprint", read: mount({ prefix: ["url_prefix"], router: [0], replaces: true }) },
      {
        calls: "add_url_rule",
        read: route({ handler: ["view_func", 2], methods: ["methods"], name: ["endpoint"] }),
      },
      { calls: "add_resource", read: route({ path: [1], handler: [0] }) },
      { calls: "reverse|reverse_lazy|redirect|resolve_url|url_for|url_path_for", read: sendName },
    ],
  },
};
