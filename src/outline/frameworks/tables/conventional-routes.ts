import { qualifiedName } from "../../../core/outline.js";
import { CAPITAL_VERBS, methodsIn } from "../route-readers.js";
import type { Frameworks, SymbolRule } from "../rule.js";

const VERB_ATTRIBUTE = new RegExp(String.raw`\bHttp(?:${CAPITAL_VERBS})\b`, "g");
const HAS_NO_SUCH_ROUTE = /\bHttp\w+\("|\b(?:NonAction|static|override)\b/;

/** The route of the project templates: `{controller=Home}/{action=Index}/{id?}`. */
const action: SymbolRule = {
  symbols: /^[A-Z]/,
  visit: ({ symbol, definition }, file) => {
    const { kind, name, parent = "", signature } = symbol;
    const [, controller] = /(\w+)Controller$/.exec(parent) ?? [];
    const isAction = kind === "method" && symbol.exported && /\bpublic\b/.test(signature);
    if (!controller || !isAction || name === `${controller}Controller` || HAS_NO_SUCH_ROUTE.test(signature))
      return;
    const own = /\bActionName\("(\w+)"/.exec(signature)?.[1] ?? name.replace(/Async$/, "");
    const paths = [`/${controller}/${own}`, `/${controller}/${own}/{id}`];
    if (own === "Index") paths.push(`/${controller}`, ...(controller === "Home" ? ["/"] : []));
    const methods = methodsIn(signature.match(VERB_ATTRIBUTE)?.join() ?? "");
    for (const method of methods.length > 0 ? methods : [undefined])
      for (const path of paths)
        file.handle("url", path, { start: definition.nameStart }, [qualifiedName(symbol)], { method });
  },
};

/** These rules precede the rules for attributes, which would read a bare `[HttpPost]` as the route `/`. */
export const CONVENTIONAL_ROUTES: Frameworks = {
  "ASP.NET MVC's default route": {
    languages: ["csharp"],
    needs: /^(?![\s\S]*[[ ](?:Route|RoutePrefix|Area)\()[\s\S]*: Controller\b/,
    rules: [
      {
        calls: `Http(?:${CAPITAL_VERBS})`,
        isAnnotation: true,
        read: (call) => call.arg(0, "template") === undefined,
      },
      action,
    ],
  },
};
