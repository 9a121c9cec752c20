import { isCallable } from "../../../core/outline.js";
import { type Call, literalOf } from "../call.js";
import type { FrameworkFile } from "../file.js";
import { underscore } from "../inflections.js";
import { linkTemplate, renders, type TemplateNaming } from "../key-readers.js";
import { type CallReader, type Frameworks, JVM, SCRIPT, type SymbolRule, type TextRule } from "../rule.js";

const endings = (list: string): string[] => list.split(" ");

const BY_FULL_NAME: TemplateNaming = { endings: [] };
const NODE: TemplateNaming = {
  endings: endings(".ejs .pug .jade .hbs .handlebars .njk .liquid .mustache .html"),
};
const GO: TemplateNaming = { endings: endings(".html .tmpl .gohtml") };
const SPRING: TemplateNaming = { endings: endings(".html .jsp .ftl .ftlh .mustache") };
const BLADE: TemplateNaming = {
  endings: [".blade.php"],
  pathOf: (name) => `views/${name.replace(/.*::/, "").replaceAll(".", "/")}`,
};
const INERTIA: TemplateNaming = { endings: endings(".vue .tsx .jsx .svelte"), pathOf: (name) => name };
const RAILS_ENDINGS = endings(
  ".html.erb .html.haml .html.slim .text.erb .js.erb .turbo_stream.erb .json.jbuilder .rss.builder .xml.builder .erb",
);

/** Matches any string that ends like a template's name, wherever it is passed or assigned. */
function templateString(ending: string): TextRule {
  return {
    text: new RegExp(String.raw`["'](?:@\w+/)?(\w[\w/.-]{0,200}\.(?:${ending}))["']`, "g"),
    match: ({ 1: name = "", index }, file) => file.link("template", { file: name }, { start: index }),
  };
}

/** The folder of the views of the controller or mailer around an offset. */
function railsFolder(file: FrameworkFile, offset: number): string | undefined {
  const [, controller, mailer] =
    /^(?:(.+)Controller|(.+Mailer))$/.exec(file.typeAround(offset)?.owner ?? "") ?? [];
  const name = controller ?? mailer;
  return name && underscore(name);
}

/** Outside a controller, `render "row"` means a partial. */
const railsRender: CallReader = (call, file) => {
  const folder = railsFolder(file, call.start);
  const [partial, whole] = [call.arg("partial", ...(folder ? [] : [0])), call.arg("template", "action", 0)];
  const name = literalOf(partial ?? whole)?.replace(/^\/|\..*/g, "");
  if (!name || /\s/.test(name)) return;
  const path = partial ? name.replace(/[^/]*$/, "_$&") : name;
  const place = name.includes("/") ? `views/${path}` : folder ? `views/${folder}/${path}` : `./${path}`;
  file.link("template", { file: place, endings: RAILS_ENDINGS }, call);
};

/** An action renders the view of its name. */
const railsAction: SymbolRule = {
  symbols: /^[a-z]\w*$/,
  visit: ({ symbol, definition: { nameStart } }, file) => {
    const folder = isCallable(symbol.kind) && symbol.exported ? railsFolder(file, nameStart) : undefined;
    if (folder)
      file.link(
        "template",
        { file: `views/${folder}/${symbol.name}`, endings: RAILS_ENDINGS },
        { start: nameStart },
      );
  },
};

/** `View()` is the view of its action's name, in its controller's folder or else the shared one. */
function razorView(call: Call, file: FrameworkFile): void {
  const controller = file.typeAround(call.start)?.symbol.name.replace(/Controller$/, "");
  const action = file.around(call.start)[0]?.symbol.name.replace(/Async$/, "");
  const name =
    file.values.word(call.arg(0)) ??
    (/^nameof\((\w+)/.exec(file.source.slice(call.inside ?? call))?.[1] || action);
  if (!call.inside || !name) return;
  const paths = name.includes("/")
    ? [name.replace(/^[~./]+|\.cshtml$/g, "")]
    : [`${controller}/${name}`, `Shared/${name}`];
  for (const path of paths) file.link("template", { file: `${path}.cshtml` }, call);
}

export const TEMPLATES: Frameworks = {
  "Django's templates, Jinja": {
    languages: ["python"],
    rules: [
      templateString("html|jinja2?|j2"),
      {
        calls: "render|render_template|render_to_string|get_template|TemplateResponse",
        read: renders(BY_FULL_NAME, 0, 1, "template_name"),
      },
    ],
  },
  "Express's views": {
    languages: SCRIPT,
    rules: [
      { calls: "render|view", on: /^(?:res|response|reply|ctx|app|h)(?:\.status)?$/, read: renders(NODE, 0) },
      { calls: "Render", isAnnotation: true, read: renders(NODE, 0) },
    ],
  },
  "Go's templates": {
    languages: ["go"],
    rules: [
      templateString("html|tmpl|gohtml"),
      { calls: "ExecuteTemplate|[rR]ender(?:Template)?|HTML", read: renders(GO, 0, 1, 2) },
    ],
  },
  "Blade, Inertia, Twig": {
    languages: ["php"],
    rules: [
      { calls: "view|markdown|Content", read: renders(BLADE, "view", "markdown", 1, 0) },
      { calls: "make", on: /^(?:View|view)$/, read: renders(BLADE, 0) },
      { calls: "render|inertia", on: /^(?:Inertia)?$/, read: renders(INERTIA, 0) },
      templateString("twig"),
    ],
  },
  "Spring's views": {
    languages: JVM,
    needs: /@Controller\b/,
    rules: [
      { calls: "ModelAndView|setViewName", read: renders(SPRING, 0) },
      {
        text: /\breturn (?=["A-Z])/g,
        match: ({ index }, file) =>
          linkTemplate(file, SPRING, file.expressions.read(index + "return".length)),
      },
    ],
  },
  "Rails' views": { languages: ["ruby"], rules: [{ calls: "render|render_to_string", read: railsRender }] },
  "Rails' implicit views": { languages: ["ruby"], needs: /(?:Controller|Mailer)\b/, rules: [railsAction] },
  Razor: {
    languages: ["csharp"],
    rules: [{ calls: "View|PartialView", on: /^(?:this)?$/, read: razorView }],
  },
};
