import { qualifiedName } from "../../../core/outline.js";
import { type Call, type Expression, elementsOf, itemsOf, lastCallOf } from "../call.js";
import type { FrameworkFile } from "../file.js";
import { handlerOf } from "../handlers.js";
import {
  annotatedRoute,
  CAPITAL_VERBS,
  declareRoute,
  group,
  methodsIn,
  mount,
  mountAt,
  mountCallee,
  ownPrefix,
  pathOf,
  prefixOf,
  route,
  VERBS,
} from "../route-readers.js";
import { type CallReader, type Frameworks, JVM, SCRIPT } from "../rule.js";

const SERVER_NAME = /(?:^|\.)(?:app|server|fastify|instance)$|(?:router|routes?)$/i;
const SERVER_MAKER = /^(?:express|fastify|polka|Hono|OpenAPIHono|Elysia|\w*Router)$/i;
const CLIENT_NAME = /(?:^|\.)(?:\$|jQuery|https?|request|superagent|agent|cy|page)$/;

/** Distinguishes a server's route from a client's request, which look the same in JavaScript. */
function isServer(call: Call, file: FrameworkFile): boolean {
  const { root, owner } = call;
  const last = call.arg(-1);
  if (CLIENT_NAME.test(owner) || last?.kind === "text" || root.name === "request") return false;
  if (last?.kind === "function" || call.arg("handler")) return true;
  if (file.text[last?.start ?? 0] === "{" || file.has(/@inertiajs/)) return false;
  const maker = lastCallOf(root.inside ? undefined : file.values.valueOf(root));
  return (
    SERVER_NAME.test(owner) ||
    SERVER_NAME.test(root.name) ||
    [root, maker?.root, maker].some((each) => SERVER_MAKER.test(each?.name ?? ""))
  );
}

const hasPath = (call: Call, file: FrameworkFile): boolean =>
  /^(?:[/*]|$|\{#|[A-Z]+ +\/)/.test(pathOf(file, call.arg(0)) ?? "?");

/** `server.route({ method: "GET", path: "/carts", handler: list })`, or a list of such objects. */
const routeObjects: CallReader = (call, file) => {
  const [argument, position] = [call.arg(0), file.routers.at(call)];
  const objects = file.text[argument?.start ?? 0] === "[" ? elementsOf(argument) : [argument];
  for (const items of objects.map(itemsOf)) {
    const field = (name: RegExp): Expression | undefined =>
      items.find((item) => name.test(item.name ?? ""))?.value;
    const [path, method, handler] = [
      pathOf(file, field(/^(?:url|path)$/)),
      field(/^method$/),
      field(/^handler$/),
    ];
    if (path === undefined) continue;
    declareRoute(file, call, {
      methods: methodsIn(method ? file.source.slice(method) : ""),
      path,
      position,
      handler: (label) => handlerOf({ file, call, label }, handler),
    });
  }
  return true;
};

/** A controller is below the global prefix that the nearest `main.ts` sets. */
const nestController: CallReader = (call, file) => {
  const controller = file.annotated(call);
  const position = { prefix: "", name: "", routers: [{ file: "main.ts" }] };
  if (controller) mountAt(file, position, [qualifiedName(controller.symbol)]);
};

const nestPrefix: CallReader = (call, file) =>
  mountAt(file, { prefix: prefixOf(file, call.arg(0)) ?? "", name: "", routers: [] }, [""], "own");

/** `.route("/carts", get(list).post(create))` and `.route(web::get().to(list))`. */
const rustRoute: CallReader = (call, file) => {
  const path = call.values.length > 1 ? pathOf(file, call.arg(0)) : "";
  const position = file.routers.at(call);
  for (let link = lastCallOf(call.arg(-1)); link && path !== undefined; link = link.receiver) {
    const [verb, handler] = [link, link.arg(0) ?? link.next?.arg(0)];
    if (!new RegExp(`^(?:${VERBS}|any)$`).test(verb.name)) continue;
    const methods = methodsIn(verb.name);
    declareRoute(file, call, {
      methods,
      path,
      position,
      handler: (label) => handlerOf({ file, call, label }, handler),
    });
  }
};

const goRoute = (handler: number): CallReader =>
  route({
    handler: [handler],
    when: (call, file) => hasPath(call, file) && !/^http$|client$/i.test(call.owner),
  });
const GO_VERBS = `${CAPITAL_VERBS}|${VERBS.toUpperCase()}|Any|All`;

/** The routers that need no code of their own. Django, Laravel, Rails and Phoenix have a file each. */
export const ROUTERS: Frameworks = {
  "Express, Koa, Hono, Fastify, Elysia, hapi": {
    languages: SCRIPT,
    rules: [
      {
        calls: `${VERBS}|all|del`,
        on: /./,
        read: (call, file) => {
          const isOwnPath = hasPath(call, file);
          const isRoute =
            (isOwnPath || call.find("receiver", /^route$/) !== undefined) && isServer(call, file);
          return isRoute && route({ path: isOwnPath ? [0] : [], handler: ["handler", -1] })(call, file);
        },
      },
      {
        calls: "route",
        on: /./,
        read: (call, file) => {
          if (call.arg(0)?.kind === "list") return routeObjects(call, file);
          return (
            hasPath(call, file) &&
            call.arg(1)?.kind !== "function" &&
            (call.arg(1) ? mount({ prefix: [0] }) : group(0))(call, file)
          );
        },
      },
      {
        calls: "use",
        on: /./,
        read: (call, file) =>
          (hasPath(call, file) || isServer(call, file)) && mount({ prefix: [0] })(call, file),
      },
      { calls: "register", on: SERVER_NAME, read: mount({ prefix: ["prefix"], router: [0] }) },
      {
        calls: "basePath|prefix|group",
        on: /./,
        read: (call, file) => hasPath(call, file) && group(0)(call, file),
      },
      { calls: "\\w*Router|Elysia", read: ownPrefix("prefix") },
    ],
  },
  NestJS: {
    languages: SCRIPT,
    rules: [
      {
        calls: `${CAPITAL_VERBS}|All|(?:Json|Rest)?Controller`,
        isAnnotation: true,
        read: annotatedRoute({ path: ["path", 0] }),
      },
      { calls: "Controller", isAnnotation: true, read: nestController },
      { calls: "setGlobalPrefix", read: nestPrefix },
    ],
  },
  "FastAPI, Starlette, aiohttp": {
    languages: ["python"],
    rules: [
      { calls: "\\w*Router", read: ownPrefix("prefix") },
      { calls: "include_router", read: mount({ prefix: ["prefix"], router: [0, "router"] }) },
      {
        calls: "add_router|add_subapp|mount|Mount",
        read: mount({ prefix: [0], router: [1, "routes", "app"] }),
      },
      {
        calls: "add_api_route|add_route|Route",
        read: route({ handler: ["endpoint", 1], methods: ["methods"], when: hasPath }),
      },
      { calls: `add_(?:${VERBS})`, read: route({ handler: [1], when: hasPath }) },
    ],
  },
  Spring: {
    languages: JVM,
    needs: /^(?![\s\S]*@FeignClient)/,
    rules: [
      {
        calls: `(?:${CAPITAL_VERBS}|Request)Mapping`,
        isAnnotation: true,
        read: annotatedRoute({ path: [0, "value", "path"], methods: ["method"], inherits: "up" }),
      },
    ],
  },
  "JAX-RS": {
    languages: JVM,
    needs: /\.ws\.rs\b/,
    rules: [
      {
        calls: `${VERBS.toUpperCase()}|Path`,
        isAnnotation: true,
        read: annotatedRoute({ path: [0, "value"], pathAnnotation: "Path", inherits: "up" }),
      },
    ],
  },
  Ktor: {
    languages: ["kotlin"],
    needs: /\b(?:routing|Route|Routing)\b/,
    rules: [
      { calls: VERBS, on: /^$/, read: route({ when: (call) => call.block !== undefined }) },
      { calls: "route", read: group(0) },
      { calls: "\\w+Rout(?:es?|ing)", read: mountCallee },
    ],
  },
  "ASP.NET": {
    languages: ["csharp"],
    rules: [
      {
        calls: `Http(?:${CAPITAL_VERBS})|Route|RoutePrefix`,
        isAnnotation: true,
        read: annotatedRoute({ path: [0, "template"], pathAnnotation: "Route", inherits: "down" }),
      },
      { calls: `Map(?:${CAPITAL_VERBS})`, read: route() },
      { calls: "MapGroup", read: group(0) },
    ],
  },
  Symfony: {
    languages: ["php"],
    rules: [
      {
        calls: "Route",
        isAnnotation: true,
        read: annotatedRoute({ path: [0, "path"], methods: ["methods"] }),
      },
    ],
  },
  "Go's net/http, gorilla": {
    languages: ["go"],
    rules: [
      { calls: "Handle|HandleFunc", read: route({ when: hasPath }) },
      { calls: "Handler|HandlerFunc", on: /\bPath\b/, read: route({ path: [] }) },
      {
        calls: "PathPrefix|Path",
        on: /^(?!.*(?:url|URL|filepath))./,
        read: (call, file) => hasPath(call, file) && group(0)(call, file),
      },
      { calls: "StripPrefix|Mount", read: mount({ prefix: [0], router: [1] }) },
      { calls: "Group|Route", on: /./, read: group(0) },
    ],
  },
  Echo: { languages: ["go"], needs: /labstack\/echo/, rules: [{ calls: GO_VERBS, read: goRoute(1) }] },
  "Gin, chi, Fiber": {
    languages: ["go"],
    needs: /gin-gonic|go-chi|gofiber|httprouter/,
    rules: [{ calls: GO_VERBS, read: goRoute(-1) }],
  },
  "axum, Actix, Rocket": {
    languages: ["rust"],
    needs: /axum|actix|rocket|\bRouter\b|\bweb::|#\[(?:get|post)\(|routes/,
    rules: [
      { calls: VERBS, isAnnotation: true, read: annotatedRoute({ path: [0] }) },
      { calls: "route", read: rustRoute },
      { calls: "scope|resource", read: (call, file) => hasPath(call, file) && group(0)(call, file) },
      { calls: "nest|mount", read: mount({ prefix: [0], router: [1] }) },
      { calls: "service|configure|merge|routes", read: mount({}) },
      { calls: "\\w*routes", read: mountCallee },
    ],
  },
  Sinatra: {
    languages: ["ruby"],
    needs: /^(?![\s\S]*routes\.draw)/,
    rules: [
      {
        calls: VERBS,
        on: /^$/,
        read: route({ when: (call, file) => call.block !== undefined && hasPath(call, file) }),
      },
      { calls: "namespace", on: /^$/, read: (call, file) => hasPath(call, file) && group(0)(call, file) },
    ],
  },
};
