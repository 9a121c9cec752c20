import { type Fields, fieldsOf, textOf, textsOf } from "../../graph/manifests/read.js";

export type Ecosystem =
  "npm" | "python" | "go" | "cargo" | "maven" | "gradle" | "composer" | "bundler" | "dotnet" | "mix";

/** What a manifest says about how its project is built and run. */
export interface Build {
  ecosystem: Ecosystem;
  /** The language or runtime, with its required version. */
  runtime?: string;
  /** Maps each dependency, including development tools, to its required version or an empty string. */
  dependencies: ReadonlyMap<string, string>;
  /** Maps each script's name to its command. */
  scripts?: ReadonlyMap<string, string>;
}

/** `fields` parses the text as JSON or TOML. */
type Reader = (text: string, fields: () => Fields) => Build;

/** Collects the entries of tables whose values are either a version or a table with a version. */
function versionsIn(...tables: unknown[]): Map<string, string> {
  const entries = tables.flatMap((table) => Object.entries(fieldsOf(table)));
  return new Map(
    entries.map(([name, value]) => [name, textOf(value) ?? textOf(fieldsOf(value).version) ?? ""]),
  );
}

function scriptsIn(...tables: unknown[]): Map<string, string> {
  const entries = tables.flatMap((table) => Object.entries(fieldsOf(table)));
  return new Map(entries.map(([name, value]) => [name, textsOf(fieldsOf(value).cmd ?? value).join(" && ")]));
}

/** The pattern captures a name and optionally a version. */
function matchesIn(text: string, pattern: RegExp): Map<string, string> {
  return new Map(Array.from(text.matchAll(pattern), ([, name = "", version = ""]) => [name, version]));
}

function requirementsIn(lines: string): Map<string, string> {
  return matchesIn(
    lines.toLowerCase(),
    /^ {0,8}([a-z][\w.-]*)(?:\[[\w, -]*\])? ?\(?(?:[=>~]=? ?(\d[\d.]*))?/gm,
  );
}

function runtimeOf(name: string, version: unknown): string {
  const [, least, number] = /(>=|\^)? ?(\d+(?:\.\d+)?)/.exec(textOf(version) ?? "") ?? [];
  return number ? `${name} ${number}${least ? "+" : ""}` : name;
}

const readNpm: Reader = (_text, fields) => {
  const { dependencies, devDependencies, scripts, engines } = fields();
  const { node } = fieldsOf(engines);
  return {
    ecosystem: "npm",
    runtime: node ? runtimeOf("Node", node) : undefined,
    dependencies: versionsIn(dependencies, devDependencies),
    scripts: scriptsIn(scripts),
  };
};

const readComposer: Reader = (_text, fields) => {
  const { require, "require-dev": development, scripts } = fields();
  return {
    ecosystem: "composer",
    runtime: runtimeOf("PHP", fieldsOf(require).php),
    dependencies: versionsIn(require, development),
    scripts: scriptsIn(scripts),
  };
};

const readPyproject: Reader = (_text, fields) => {
  const [project, tool] = [fieldsOf(fields().project), fieldsOf(fields().tool)];
  const poetry = fieldsOf(tool.poetry);
  const groups = [fields()["dependency-groups"], project["optional-dependencies"]];
  const lists = [project.dependencies, ...groups.flatMap((group) => Object.values(fieldsOf(group)))];
  const tables = [poetry, ...Object.values(fieldsOf(poetry.group))].map(
    (each) => fieldsOf(each).dependencies,
  );
  const declared = [
    ...requirementsIn(lists.flatMap(textsOf).join("\n")),
    ...versionsIn(...tables, poetry["dev-dependencies"]),
  ];
  return {
    ecosystem: "python",
    runtime: runtimeOf("Python", project["requires-python"] ?? fieldsOf(poetry.dependencies).python),
    dependencies: new Map(declared.map(([name, version]) => [name.toLowerCase(), version])),
    scripts: scriptsIn(project.scripts, poetry.scripts),
  };
};

const readRequirements: Reader = (text) => ({
  ecosystem: "python",
  runtime: "Python",
  dependencies: requirementsIn(text),
});

/** Handles tool settings files, of which only the text is used. */
const readPythonSettings: Reader = () => ({ ecosystem: "python", dependencies: new Map() });

const readGoMod: Reader = (text) => ({
  ecosystem: "go",
  runtime: runtimeOf("Go", /^go (\S+)/m.exec(text)?.[1]),
  dependencies: matchesIn(text, /^(?:require |\t)(\S+) v(\S+)$/gm),
});

const readCargo: Reader = (_text, fields) => {
  const { dependencies, workspace, package: crate } = fields();
  return {
    ecosystem: "cargo",
    runtime: runtimeOf("Rust", fieldsOf(crate)["rust-version"]),
    dependencies: versionsIn(dependencies, fieldsOf(workspace).dependencies),
  };
};

const readPom: Reader = (text) => ({
  ecosystem: "maven",
  runtime: runtimeOf(
    "Java",
    /<(?:java\.version|maven\.compiler\.(?:release|source))>([\d.]+)/.exec(text)?.[1],
  ),
  dependencies: matchesIn(text, /<artifactId>([\w.-]+)<\/artifactId>(?:\s{0,40}<version>(\d[\w.-]*))?/g),
});

const readGradle: Reader = (text) => ({
  ecosystem: "gradle",
  runtime: /\bkotlin\b/.test(text)
    ? "Kotlin"
    : runtimeOf("Java", /(?:JavaLanguageVersion\.of\(|JavaVersion\.VERSION_)(\d\d)/.exec(text)?.[1]),
  dependencies: matchesIn(text, /["'][\w.-]+:([\w.-]+)(?::(\d[\w.-]*))?/g),
});

const readGemfile: Reader = (text) => ({
  ecosystem: "bundler",
  runtime: runtimeOf("Ruby", /^ruby ["']([^"'\n]*)/m.exec(text)?.[1]),
  dependencies: matchesIn(text, /^[ \t]{0,12}gem ["']([\w-]+)["'](?:, ["']([^"'\n]*))?/gm),
});

const readDotnet: Reader = (text) => ({
  ecosystem: "dotnet",
  runtime: runtimeOf(".NET", /<TargetFrameworks?>net([\d.]+)/.exec(text)?.[1]),
  dependencies: matchesIn(
    text,
    /<(?:PackageReference Include|Project Sdk)="([\w.-]+)[^"\n]{0,20}"(?: Version="([\w.-]+))?/g,
  ),
});

const readMix: Reader = (text) => ({
  ecosystem: "mix",
  runtime: runtimeOf("Elixir", /\belixir: "([^"\n]*)/.exec(text)?.[1]),
  dependencies: matchesIn(text, /\{:(\w+), "([^"\n]*)/g),
});

const BY_NAME = new Map<string, Reader>([
  ["package.json", readNpm],
  ["composer.json", readComposer],
  ["pyproject.toml", readPyproject],
  ...["pytest.ini", "setup.cfg", "tox.ini", "setup.py", "manage.py"].map(
    (name) => [name, readPythonSettings] as const,
  ),
  ["go.mod", readGoMod],
  ["Cargo.toml", readCargo],
  ["pom.xml", readPom],
  ["build.gradle", readGradle],
  ["build.gradle.kts", readGradle],
  ["Gemfile", readGemfile],
  ["mix.exs", readMix],
]);

export function readerFor(name: string): Reader | undefined {
  if (/\.(cs|fs|vb)proj$/.test(name)) return readDotnet;
  return name.endsWith(".txt") && name.includes("requirements") ? readRequirements : BY_NAME.get(name);
}
