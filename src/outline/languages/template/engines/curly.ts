import {
  type Engine,
  helper,
  pascalCase,
  pattern,
  QUOTED_NAME,
  routeName,
  STRING,
  type Target,
} from "../engine.js";

// Template engines that put code between braces. In these, a bare name is a
// variable set by the rendering code.

/** A lookbehind that keeps a filter or function pattern from matching the page's own text or scripts. */
const IN_TAG = String.raw`(?<=\{[{%][^{}]{0,300})`;
const OWN_TAGS =
  /^(?:end\w*|if|elif|else|for|empty|block|extends|include|load|url|with|set|static|trans|translate)$/;

const getterOf = (property: string): string => `get${pascalCase(property)}`;

/** Also reads Django and Nunjucks templates. */
export const jinja: Engine = {
  comments: [
    ["{# ", "#}"],
    ["{% comment %}", "{% endcomment %}"],
  ],
  delimiters: [
    [/\{\{/, "}}"],
    [/\{%/, "%}"],
  ],
  literals: pattern`${STRING}`,
  isVariable: () => true,
  references: [
    [
      pattern`(?:\{%-?\s*(?:extends|include|import|from|embed|use)\s+|\binclude\(\s*)${QUOTED_NAME}`,
      (name) => ({ file: name.replace(/^@\w+\//, "") }),
    ],
    [pattern`\{%-?\s*url\s+${QUOTED_NAME}`, (name) => scopedRoute(name, ":")],
    [pattern`\burl_for\(\s*${QUOTED_NAME}`, (name) => scopedRoute(name, ".")],
    [pattern`\b(?:path|url)\(${IN_TAG}\s*${QUOTED_NAME}`, routeName],
    [pattern`\{%-?\s*(?<name>\w+)`, (name) => (OWN_TAGS.test(name) ? undefined : helper(name))],
    [pattern`\|${IN_TAG} ?(?<name>\w+)`, helper],
    [pattern`(?<![\w.|])(?<name>[a-z_]\w{0,80})\(${IN_TAG}`, helper],
  ],
  sections: /\{%-?\s*(?:block|macro)\s/y,
};

export const twig: Engine = { ...jinja, getterOf };

const GO_WORDS =
  /^(?:if|else|end|range|with|define|template|block|and|or|not|eq|ne|lt|le|gt|ge|len|index|printf?)$/;

export const goTemplate: Engine = {
  comments: [["{{/*", "*/}}"]],
  delimiters: [[/\{\{/, "}}"]],
  literals: pattern`${STRING}|\x60[^\x60]*\x60?`,
  isVariable: () => true,
  references: [
    [
      pattern`(?:\{\{-?|[(|]|:=|\b(?:if|not|range|with))\s{0,8}(?<name>[a-z]\w*)(?=[\s)}])${IN_TAG}`,
      (name) => (GO_WORDS.test(name) ? undefined : helper(name)),
    ],
    [
      pattern`\{\{-?\s*template\s+${QUOTED_NAME}`,
      (file) => ({ file, endings: ["", ".html", ".tmpl", ".gohtml"] }),
    ],
    [pattern`\{\{-?\s*route\s+${QUOTED_NAME}`, routeName],
  ],
  sections: /\{\{-?\s*(?:define|block)\s/y,
};

export const handlebars: Engine = {
  comments: [
    ["{{!--", "--}}"],
    ["{{!", "}}"],
  ],
  delimiters: [[/\{\{(?!#?>)/, "}}"]],
  literals: pattern`${STRING}`,
  isVariable: () => true,
  references: [
    [
      pattern`\{\{#?>\s*["']?(?<name>[\w./-]+)`,
      (file) => ({ file, endings: [".hbs", ".handlebars", ".html", ".mustache"] }),
    ],
    [pattern`(?:\{\{[#{]?|\(${IN_TAG})\s*(?<name>[a-z][\w-]*)[\s}]`, helper],
  ],
};

export const thymeleaf: Engine = {
  comments: [["<!--", "-->"]],
  delimiters: [
    [/\$\{/, "}"],
    // A selection expression names a member of the form's object.
    [/\*\{/, "}"],
  ],
  // Utilities such as `#lists.isEmpty` are built into Thymeleaf.
  literals: pattern`${STRING}|#\w+\.\w+`,
  getterOf,
  isVariable: () => true,
  references: [
    [
      pattern`\b(?:th:(?:replace|insert|include)|layout:decorate)="(?:~\{)?(?<name>[\w/-]+)`,
      (file) => ({ file, endings: [".html"] }),
    ],
  ],
  sections: /<\w+[^<>\n]{0,200}\sth:fragment=/y,
};

function scopedRoute(name: string, separator: string): Target {
  const [key = "", scope] = name.split(separator).reverse();
  return { channel: "route-name", key, ...(scope && { scope }) };
}
