import type { Outline } from "../../../core/outline.js";
import type { Descriptor, OutlineAs, Reader } from "../../grammar.js";
import { braces } from "../../notation.js";
import { plainOutline } from "../../plain.js";
import { blank } from "./code.js";
import { closingBracket, type Engine } from "./engine.js";
import { angular } from "./engines/components.js";
import * as curly from "./engines/curly.js";
import * as embedded from "./engines/embedded.js";
import { readTemplate } from "./read.js";

/** A page without template code. Its forms and scripts still make requests. */
const page: Engine = { comments: [["<!--", "-->"]], delimiters: [], literals: /$^/g, isVariable: () => true };

/**
 * The first engine whose pattern matches reads the text. Angular takes any other `{{ }}`,
 * since only linking can tell.
 */
const HTML_ENGINES: [marks: RegExp, engine: Engine][] = [
  [/\{%-? *[a-z]/, curly.jinja],
  [/\sth:[a-z]+=/, curly.thymeleaf],
  [/\{\{-? *(?:end\b|define "|template "|\.[A-Za-z])/, curly.goTemplate],
  [/\{\{[#>]/, curly.handlebars],
  [/\{\{|\s(?:\([\w.]+\)|\[[\w.()-]+\]|\*\w+)="|@(?:if|for) ?\(|<[a-z]+-[a-z]/, angular],
  [/\saction="\/|\shx-|\bfetch\(|\$\.(?:ajax|post)\(/, page],
];

function reader(name: string, extensions: string, engine: Engine, language = name): Reader {
  const read: Reader["read"] = (text, outlineAs) => readTemplate(text, engine, outlineAs);
  return { name, language, extensions: extensions.split(" "), notation: braces(), read };
}

export const html: Reader = {
  ...reader("html", ".html .htm", page),
  async read(text, outlineAs): Promise<Outline> {
    const [, engine] = HTML_ENGINES.find(([marks]) => marks.test(text)) ?? [];
    return engine ? readTemplate(text, engine, outlineAs) : plainOutline(text);
  },
};

export const jinja = reader("jinja", ".jinja .jinja2 .j2 .njk", curly.jinja);
export const twig = reader("twig", ".twig", curly.twig);
export const gotemplate = reader("gotemplate", ".gohtml .gotmpl .tmpl", curly.goTemplate);
export const handlebars = reader("handlebars", ".hbs .handlebars", curly.handlebars);
export const erb = reader("erb", ".erb", embedded.erb);
export const blade = reader("blade", ".blade.php", embedded.blade, "php");
export const razor: Reader = { ...reader("razor", ".cshtml .razor", embedded.razor), read: readRazor };

/** These readers find mentions but never symbols. */
export const WITHOUT_SYMBOLS: readonly Descriptor[] = [html, jinja, twig, gotemplate, handlebars, erb, blade];

/** A `@code` block is parsed as a class of this name. */
const CODE = "code";

async function readRazor(text: string, outlineAs: OutlineAs): Promise<Outline> {
  const block = /^@(?:code|functions)\s*\{/m.exec(text);
  if (!block) return readTemplate(text, embedded.razor, outlineAs);
  const start = block.index + block[0].length;
  const end = closingBracket(text, start, text.length) + 1 || text.length;
  const head =
    "\n".repeat(text.slice(0, block.index).split("\n").length - 1) +
    block[0].replace(/@\w+/, `class ${CODE}`);
  const outline = await outlineAs(head + text.slice(start, end), "c-sharp");
  const members = new Set(outline.symbols.flatMap(({ name, parent }) => (parent === CODE ? name : [])));
  return readTemplate(text, embedded.razor, outlineAs, {
    outline,
    markup: blank(text, [{ start: block.index, end }]),
    lookup: (name) => (members.has(name) ? { memberOf: CODE } : "bare"),
  });
}
