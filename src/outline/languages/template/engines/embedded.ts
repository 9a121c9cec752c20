import { matchEnd } from "../../../spans.js";
import {
  closingBracket,
  type Engine,
  helper,
  pascalCase,
  pattern,
  QUOTED_NAME,
  routeName,
  STRING,
  type Target,
} from "../engine.js";

// Template engines that embed the application's own language.

const ERB_ENDINGS = [
  ".html.erb",
  ".erb",
  ".turbo_stream.erb",
  ".text.erb",
  ".js.erb",
  ".html.haml",
  ".html.slim",
];

export const erb: Engine = {
  comments: [["<%#", "%>"]],
  delimiters: [[/<%(?!%)/, "%>"]],
  literals: pattern`${STRING}|#.*|(?<![:\w]):\w+[?!]?|\b\w+:(?!:)`,
  interpolation: /#\{([^{}]+)\}/g,
  keywords:
    "if elsif else unless end do case when then while for in and or not nil true false yield self begin rescue return next",
  syntax: { word: /@?[\p{L}_][\p{L}\p{N}_]*(?:[?!](?!=))?/uy, accessor: /&?\.(?!\.)|::/y },
  declarations: [
    pattern`(?:\bdo|\{)\s*\|(?<names>[^|]*)\|`,
    pattern`(?<![\w.@])(?<names>[a-z_]\w*) *(?:\|\|)?=(?![=~>])`,
  ],
  isVariable: ({ name }) => name.startsWith("@"),
  references: [
    [pattern`(?:\brender[ (]\s*|\b(?:partial|layout)(?::| =>) ?)${QUOTED_NAME}`, partial],
    // `render @comments` renders the partial that is named after the model.
    [
      pattern`\brender[ (]@?(?<name>[a-z_]+)(?=\)|,| -?%>)`,
      (name) => partial(`${name.replace(/s?$/, "s")}/${name.replace(/ies$/, "y").replace(/s$/, "")}`),
    ],
    [pattern`(?<![\w@:])(?<![\w)]\.)(?<name>[a-z]\w{0,80})_(?:path|url)\b(?!:)`, routeName],
  ],
  sections: /<%=? *content_for\b/y,
};

function partial(name: string): Target {
  const file = name.replace(/^\//, "").replace(/[^/]*$/, (last) => `_${last.replace(/\..*/, "")}`);
  return { file, endings: ERB_ENDINGS };
}

/** The most common built-in Blade directives, which no application code handles. */
const DIRECTIVES = /^(?:if|else|elseif|foreach|extends|include|section|yield|stop|push|php|csrf)$/;
const PHP_VARIABLE = String.raw`\$\w+`;

export const blade: Engine = {
  comments: [["{{--", "--}}"]],
  delimiters: [
    [/(?<!@)\{\{/, "}}"],
    [/\{!!/, "!!}"],
    [/<\?(?:php|=)/, "?>"],
    [/(?<![\w@])@(?!media|supports)\w+ ?\(/, closingBracket],
    [/@php\b/, "@endphp"],
  ],
  // Alpine's attributes also start with a colon. They are harmless, since they hold no PHP variable or call.
  attributes: /^:\w/,
  literals: pattern`${STRING}|\/\/.*|\b\w+\\|\\`,
  interpolation: new RegExp(String.raw`\{(${PHP_VARIABLE}[^{}]*)\}`, "g"),
  keywords:
    "as and or new fn function use true false null isset empty instanceof echo if else foreach return",
  syntax: { accessor: /->|::/y },
  getterOf: (property) => `get${pascalCase(property)}Attribute`,
  isVariable: ({ name }) => name.startsWith("$"),
  references: [
    [pattern`@(?:extends|include|includeIf|component|each)\s?\(\s*${QUOTED_NAME}`, bladeView],
    [pattern`@include(?:When|Unless)\s?\([^\n]{0,200}?,\s*${QUOTED_NAME}`, bladeView],
    [pattern`<x-(?!slot\b)(?<name>[\w.-]+)`, (name) => bladeView(`components.${name}`)],
    [pattern`<x-(?!slot\b)(?<name>[\w.-]+)`, (name) => bladeView(`components.${name}.index`)],
    [pattern`<x-(?!slot\b)(?<name>[\w.-]+)`, (name) => phpClass("View/Components", name)],
    [pattern`(?:<livewire:|@livewire\(["'])(?<name>[\w.-]+)`, (name) => phpClass("Livewire", name)],
    [pattern`(?<![\w@])@(?!end)(?<name>\w+)`, (name) => (DIRECTIVES.test(name) ? undefined : helper(name))],
    [pattern`(?<![\w>])route\(\s*${QUOTED_NAME}`, routeName],
  ],
  sections: /@(?:section|push)\b/y,
};

function bladeView(name: string): Target {
  const file = name.replace(/^.*::/, "").replaceAll(".", "/");
  return { file: name.includes("::") ? file : `views/${file}`, endings: [".blade.php"] };
}

/** `forms.date-input` is the class in `Forms/DateInput.php`. */
function phpClass(folder: string, name: string): Target {
  const names = name.split(".").map(pascalCase);
  return { file: `${folder}/${names.join("/")}.php`, member: names.at(-1) };
}

/** Matches a type and captures it up to its last name, such as the `Order` of `IList<Shop.Order>`. */
const TYPE = String.raw`(?<value>[\w.<, ]{0,200}\w)[>?[\]]*`;
const RAZOR_ATTRIBUTE = /^@(?:on\w+|bind(?:-\w+)?|ref|key)$|^On[A-Z]|Changed$|^Model$/;
const RAZOR_NAME = /(?:await |\??\.)?[A-Za-z_]\w*/y;

export const razor: Engine = {
  comments: [["@*", "*@"]],
  delimiters: [
    [/@(?:model|inject|inherits|implements) /, "\n"],
    [/(?:@(?:if|foreach|for|while|switch|using)|\belse if) ?\(|(?<!\w)@[({]/, closingBracket],
    [
      /(?<![\w@])@(?!(?:using|page|namespace|section|addTagHelper|attribute|layout)\b|[\w:-]+=)(?=[A-Za-z_])/,
      implicitEnd,
    ],
  ],
  attributes: {
    // An action without `asp-controller` belongs to the view's own controller.
    test: (name, { attributes }) =>
      name === "asp-action"
        ? !attributes.some((each) => each.name === "asp-controller")
        : RAZOR_ATTRIBUTE.test(name),
  },
  // Besides strings and comments, this skips markup lines in a block and the
  // namespace before a directive's type.
  literals: pattern`"(?:[^"\\\n]|\\.)*"|'.'|\/\/.*|\n\s{0,80}<.*|(?<=^|<)(?:[A-Z]\w*\.){2,}(?=\w+>*(?: \w+)?$)`,
  interpolation: /(?<=^")[^{]*\{([A-Za-z][^{}:]*)\}/g,
  keywords:
    "var in is not new null true false await async if else foreach for return typeof nameof string int bool this",
  declarations: [
    pattern`^@model ${TYPE}`,
    pattern`^@inject ${TYPE} +(?<names>\w+)`,
    pattern`\bvar\s+(?<names>\w+)\s*(?:=|\bin\b)\s*(?:await |new )?(?<value>[\w.]*)`,
  ],
  model: "Model",
  isVariable: ({ name }) => /^(?:Model|ViewData|ViewBag|Html|Url|context)$/.test(name),
  isTyped: true,
  tags: /(?<![\w>])<([A-Z]\w*)(?=[\s/>])/g,
  references: [
    [
      pattern`(?:<partial\s[^<>]{0,200}?name=|\b(?:Render)?Partial(?:Async)?\(\s*|\bLayout\s*=\s*)${QUOTED_NAME}`,
      razorView,
    ],
    [
      pattern`\bComponent\.InvokeAsync\(\s*${QUOTED_NAME}`,
      (name) => ({ file: name, endings: ["ViewComponent.cs", ".cs"], member: "InvokeAsync" }),
    ],
    [pattern`<\w+\s(?<name>[^<>]{0,600}?\basp-action="\w+"[^<>]{0,600})`, action],
    [
      pattern`\basp-page=${QUOTED_NAME}`,
      (name) => razorView(name.replace(/^\//, "Pages/").replace(/^(?!Pages|\.)/, "./")),
    ],
  ],
  sections: /@(?:section|code|functions)\b/y,
};

/** Finds the end of an expression such as `@Model.Lines[0].Total()`, which has no closing delimiter. */
function implicitEnd(text: string, start: number): number {
  for (let end = start; ; ) {
    const isBracket = text[end] === "(" || text[end] === "[";
    const next = isBracket ? closingBracket(text, end + 1) + 1 : matchEnd(RAZOR_NAME, text, end);
    if (next <= end) return isBracket ? -1 : end;
    end = next;
  }
}

function razorView(name: string): Target {
  return { file: name.replace(/^~?\/|\.cshtml$/g, ""), endings: [".cshtml"] };
}

function action(attributes: string): Target | undefined {
  const [member, controller] = [/asp-action="(\w+)/, /asp-controller="(\w+)/].map(
    (each) => each.exec(attributes)?.[1],
  );
  return controller === undefined ? undefined : { file: `${controller}Controller.cs`, member };
}
