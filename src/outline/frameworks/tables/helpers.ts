import { qualifiedName } from "../../../core/outline.js";
import { type Expression, elementsOf, itemsOf, literalOf, type Selector } from "../call.js";
import type { FrameworkFile } from "../file.js";
import { handlerOf } from "../handlers.js";
import { handleBy } from "../key-readers.js";
import { type CallReader, type Frameworks, SCRIPT, type TextRule } from "../rule.js";

// Code that is registered under a name, by which templates or a store's users call it.

/** The decorated function is registered under one of these arguments, or else under its own name. */
function decorates(...selectors: Selector[]): CallReader {
  return (call, file) => {
    const helper = file.annotated(call);
    if (helper) handleBy(file, "helper", [literalOf(call.arg(...selectors)) ?? helper.symbol.name], helper);
  };
}

/** `register("money", formatMoney)`. */
const registers: CallReader = (call, file) => {
  const [name, helper] = [literalOf(call.arg(0)), call.arg(1)];
  if (name && helper)
    file.handle("helper", name, call, handlerOf({ file, call, label: `helper ${name}` }, helper));
};

/** For `button[appSave], app-save`, registers the attribute and the element. */
const selects: CallReader = (call, file) => {
  const [component, selectors] = [file.annotated(call), literalOf(call.arg("selector"))?.split(",") ?? []];
  const keys = selectors.flatMap(
    (each) => /\[\w+\]/.exec(each)?.[0] ?? /^\s*([\w-]+)\s*$/.exec(each)?.[1] ?? [],
  );
  if (component) handleBy(file, "helper", keys, component);
};

const transforms: CallReader = (call, file) => {
  const [pipe, name] = [file.annotated(call), literalOf(call.arg("name"))];
  const owner = pipe && qualifiedName(pipe.symbol);
  if (owner && name) file.handle("helper", name, call, [`${owner}.transform`, owner]);
};

/** An inline function is reached through the symbol around it. */
function register(file: FrameworkFile, name: string | undefined, value: Expression | undefined): void {
  if (!name || !value) return;
  const term = value.kind === "chain" ? file.termOf(value.last) : undefined;
  file.handle("helper", name, value, [
    ...(term === undefined ? [] : [term]),
    ...file.namesAround(value.start),
  ]);
}

/** Reads a map from names to functions, which follows the pattern's match. */
function table(text: RegExp): TextRule {
  return {
    text,
    match: ({ 0: head, index }, file) => {
      for (const { name, value } of itemsOf(file.expressions.read(index + head.length)))
        register(file, name, value);
    },
  };
}

const STORE_PARTS: Readonly<Record<string, string>> = {
  dispatch: "actions",
  mapActions: "actions",
  commit: "mutations",
  mapMutations: "mutations",
  mapGetters: "getters",
};

/** The name's module is dropped, since only a file's path would reveal the module. */
const usesStore: CallReader = (call, file) => {
  for (const each of elementsOf(call.arg(call.name.startsWith("map") ? -1 : 0))) {
    for (const key of file.values.keys(each))
      file.send("store", `${STORE_PARTS[call.name]} ${key.split("/").at(-1)}`, each);
  }
};

const storePart: TextRule = {
  text: /\b(actions|mutations|getters)(?::[\w<>, ]{0,80}=|:| =) ?(?=\{)/g,
  match: ({ 0: head, 1: part, index }, file) => {
    const object = file.expressions.read(index + head.length);
    for (const member of object ? file.symbols : []) {
      const { name } = member.symbol;
      // `[SET_USER](state)` is named by a constant.
      const key = name.startsWith("[") ? `=${/(\w+)\]$/.exec(name)?.[1]}` : name;
      if (object && object.start < member.start && member.end <= object.end)
        handleBy(file, "store", [`${part} ${key}`], member);
    }
  },
};

export const HELPERS: Frameworks = {
  Angular: {
    languages: ["typescript"],
    needs: /@(?:Component|Directive|Pipe)\(/,
    rules: [
      { calls: "Component|Directive", isAnnotation: true, read: selects },
      { calls: "Pipe", isAnnotation: true, read: transforms },
    ],
  },
  "Django's tags and filters, Jinja's filters": {
    languages: ["python"],
    needs: /\bLibrary\(|template_(?:filter|global)|\.(?:filters|globals)\b/,
    rules: [
      {
        calls: "filter|tag|(?:app_)?template_(?:filter|global)",
        isAnnotation: true,
        read: decorates("name", 0),
      },
      { calls: "simple_tag|simple_block_tag|inclusion_tag", isAnnotation: true, read: decorates("name") },
      { calls: "filter|tag", on: /^register$/, read: registers },
      {
        text: /\.(?:filters|globals)\[["'](\w+)["']\] ?=/g,
        match: ({ 0: head, 1: name, index }, file) =>
          register(file, name, file.expressions.read(index + head.length)),
      },
    ],
  },
  "Go's template functions": { languages: ["go"], needs: /\bFuncMap\{/, rules: [table(/\bFuncMap(?=\{)/g)] },
  "Twig's filters, Blade's directives": {
    languages: ["php"],
    needs: /Twig|Blade::/,
    rules: [
      { calls: "Twig(?:Filter|Function)", read: registers },
      { calls: "directive|if", on: /^Blade$/, read: registers },
    ],
  },
  "Handlebars' helpers, Nunjucks' filters": {
    languages: SCRIPT,
    needs: /registerHelper|addFilter/,
    rules: [{ calls: "registerHelper|addFilter", read: registers }],
  },
  Vuex: {
    languages: SCRIPT,
    needs:
      /\b(?:[vV]uex|map(?:Actions|Mutations|Getters)|commit|mutations|getters)\b|store\.dispatch\(|\bdispatch\(["']/,
    rules: [storePart, { calls: Object.keys(STORE_PARTS).join("|"), read: usesStore }],
  },
};
