import { isCallable, qualifiedName } from "../../../core/outline.js";
import type { PlacedSymbol } from "../../layout.js";
import { methodKey, operationKey } from "../../rpc-keys.js";
import { type Call, type Expression, itemsOf, lastCallOf } from "../call.js";
import type { FrameworkFile } from "../file.js";
import { handleBy } from "../key-readers.js";
import { ANY, type CallReader, type Frameworks, SCRIPT, type SymbolRule } from "../rule.js";

const ROUTER_MAKER = /^(?:router|create(?:TRPC)?Router)$/;
/**
 * Go's servers are recognised by their signatures, and other servers by the generated class that they extend.
 */
const SERVER_SIGNATURE =
  /\*connect\.Request\[|context\.Context, \w+ \*\w+\.\w+Request\)|ServerCallContext|StreamObserver<|: (?:tonic::)?Request</;
const SERVER_BASE = /(?:Servicer|ImplBase)$/;

/** A call links both to the code that serves it and to the schema's declaration. */
function sendCall(file: FrameworkFile, key: string, at: { start: number }): void {
  file.send("rpc", key, at);
  file.send("schema", key, at);
}

function serveBy(file: FrameworkFile, key: string, method: PlacedSymbol): void {
  handleBy(file, "rpc", [key], method);
  file.send("schema", key, { start: method.definition.nameStart });
}

/** gqlgen's resolvers are methods of `queryResolver` and its like. */
const resolverMethod: SymbolRule = {
  symbols: /^[A-Z]/,
  visit: (method, file) => {
    const root = /^(query|mutation|subscription)Resolver$/i.exec(method.symbol.parent ?? "")?.[1];
    if (root) serveBy(file, operationKey(root, method.symbol.name), method);
  },
};

const serverMethod: SymbolRule = {
  symbols: /^[A-Za-z]/,
  visit: (method, file) => {
    if (method.symbol.kind !== "method" || file.has(/^[\s\S]{0,600}(?:DO NOT EDIT|auto-generated)/)) return;
    const head =
      file.text.slice(method.definition.nameStart, method.definition.nameStart + 300).split(/[{;]/)[0] ?? "";
    const bases = file.layout.symbols.around(method)?.symbol.extends ?? [];
    if (SERVER_SIGNATURE.test(head) || bases.some((base) => SERVER_BASE.test(base)))
      serveBy(file, methodKey(method.symbol.name), method);
  },
};

/**
 * Reads a call such as `cartClient.addLine(…)`. A one-word method is skipped, as
 * it could belong to any client.
 */
const clientCall: CallReader = (call, file) => {
  const method = call.next;
  if (method?.inside && /[a-z][A-Z_]/.test(method.name.replace(/Async$/, "")))
    sendCall(file, methodKey(method.name), method);
};

/** A key of a router holds a procedure, another router, or the name of either. */
function addProcedures(
  file: FrameworkFile,
  list: Expression | undefined,
  prefix: string,
  router: string,
): void {
  for (const { key, name: written, value } of itemsOf(list)) {
    const last = lastCallOf(value);
    const name = written ?? last?.name;
    const [path, start] = [`${prefix}/${name}`, (key ?? value).start];
    if (name === undefined) continue;
    if (value.kind === "list" || (last?.inside && ROUTER_MAKER.test(last.name))) {
      addProcedures(file, last ? last.arg(0) : value, path, router);
      continue;
    }
    const term = last?.inside ? undefined : file.termOf(last);
    const own = file.layout.declared.get(start)?.symbol;
    if (term !== undefined)
      file.found.mounts.push({ channel: "procedure", key: path, children: [term], routers: [router] });
    const to =
      term ??
      (own ? qualifiedName(own) : file.inline(`procedure ${name}`, { start, end: value.end }, `${name}: …`));
    file.handle("procedure", path, { start }, [to], { routers: [router] });
  }
}

const procedureRouter: CallReader = (call, file) => {
  const router = file.routers.assignedTo(call);
  if (router !== undefined) addProcedures(file, call.arg(0), "", router);
};

/** `trpc.cart.add.useMutation()`. */
function procedureCall(call: Call, file: FrameworkFile): void {
  const [, path] = /(?:^|\.)(?:\w*(?:[tT]rpc|TRPC)\w*|api|utils|\w*[cC]lient)\.(.+)/.exec(call.owner) ?? [];
  if (path && call.inside) file.send("procedure", `/${path.replaceAll(".", "/")}`, call.receiver ?? call);
}

/** The fields at the top of an operation, whose resolvers it runs. */
function sendFields({ 0: head, 1: operation = "", index }: RegExpExecArray, file: FrameworkFile): void {
  const body = file.text.slice(index + head.length, index + head.length + 4000);
  let depth = 0;
  for (const { 0: token, index: at } of body.matchAll(/[{}()]|(?<![\w.@$])\w+\b(?!\s*:)/g)) {
    if (/[{(]/.test(token)) depth++;
    else if (/[})]/.test(token)) depth--;
    else if (depth === 0) sendCall(file, operationKey(operation, token), { start: index + head.length + at });
    if (depth < 0) return;
  }
}

/** `Query: { cart() {…} }`. */
function addResolvers({ 0: head, 1: type = "", index }: RegExpExecArray, file: FrameworkFile): void {
  for (const { key, name: written, value } of itemsOf(file.expressions.read(index + head.length))) {
    const [name, start] = [
      written ?? /^(?:async )?(\w+)/.exec(file.source.slice(value))?.[1],
      (key ?? value).start,
    ];
    if (name === undefined || name === "async") continue;
    const own = file.layout.declared.get(start)?.symbol;
    const end = value.kind === "function" ? value.end : file.source.after(file.source.skip(value.end));
    const term = lastCallOf(value)?.inside ? undefined : file.termOf(lastCallOf(value));
    const to =
      term ?? (own ? qualifiedName(own) : file.inline(`${type} ${name}`, { start, end }, `${name}: …`));
    file.handle("rpc", operationKey(type, name), { start }, [to]);
    file.send("schema", operationKey(type, name), { start });
  }
}

const annotatedResolver: CallReader = (call, file) => {
  const method = file.annotated(call);
  const name = file.values.word(call.arg("name", 0)) ?? method?.symbol.name ?? "";
  const operation = /query|mutation|subscription/i.exec(call.name)?.[0] ?? "";
  if (method && isCallable(method.symbol.kind)) serveBy(file, operationKey(operation, name), method);
};

export const RPC: Frameworks = {
  "gRPC and Connect servers": {
    languages: ["go", "python", "csharp", "java", "kotlin", "rust"],
    needs: /rpc\b|Grpc|tonic|pb\b|\/proto/,
    rules: [serverMethod],
  },
  "gRPC and Connect clients": {
    languages: ANY,
    rules: [
      { calls: "\\w{0,40}(?:[cC]lient|[sS]tub)", isValue: true, read: clientCall },
      {
        calls: "GrpcMethod",
        isAnnotation: true,
        read: (call, file) => {
          const method = file.annotated(call);
          if (method) serveBy(file, methodKey(file.values.word(call.arg(1)) ?? method.symbol.name), method);
        },
      },
    ],
  },
  tRPC: {
    languages: SCRIPT,
    rules: [
      {
        calls: ROUTER_MAKER.source.slice(1, -1),
        read: (call, file) => file.has(/trpc|rocedure/i) && procedureRouter(call, file),
      },
      {
        calls:
          "use(?:Suspense)?(?:Infinite)?Query|useMutation|useSubscription|query|mutate|(?:query|infiniteQuery|mutation)Options|prefetch|fetch",
        read: procedureCall,
      },
    ],
  },
  gqlgen: { languages: ["go"], needs: /(?:uery|utation|ubscription)Resolver\)/, rules: [resolverMethod] },
  GraphQL: {
    languages: [...SCRIPT, "java", "kotlin"],
    needs: /\bgql\b|graphql|[rR]esolvers?\b/,
    rules: [
      {
        text: /(?<=`\s{0,40}(?:#graphql\s{1,40})?)(query|mutation|subscription)\b[^{`]{0,600}\{/g,
        match: sendFields,
      },
      { text: /\b(Query|Mutation|Subscription): (?=\{)/g, match: addResolvers },
      { calls: "(?:Query|Mutation|Subscription)(?:Mapping)?", isAnnotation: true, read: annotatedResolver },
    ],
  },
};
