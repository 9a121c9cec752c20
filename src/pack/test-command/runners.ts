import { folderOf, stemOf } from "../../core/paths.js";
import { upwardsFrom } from "../../graph/locations.js";
import { operandFrom, type TestRunner } from "./invocation.js";

export const python: TestRunner = async ({ path, above, manifests }) => {
  const pytest = above.find(({ name, text }) => name === "pytest.ini" || /\bpytest\b/.test(text));
  const django = above.find(({ name }) => name === "manage.py");
  const { folder } = pytest ?? django ?? {};
  if (folder === undefined) return undefined;
  const [prefix, operand] = [await manifests.pythonPrefixOf(folder), operandFrom(folder, path)];
  if (pytest) return { folder, words: [...prefix, "pytest", operand] };
  const module = operand.replace(/\.py$/, "").replaceAll("/", ".");
  return { folder, words: [...prefix, "python", "manage.py", "test", module] };
};

/** Go compiles a package's tests together, so the package is the smallest unit that can be named. */
export const go: TestRunner = ({ path, above: [{ folder }] }) => {
  const inside = folderOf(path).slice(folder.length).replace(/^\//, "");
  return { folder, words: ["go", "test", inside === "" ? "." : `./${inside}`] };
};

export const cargo: TestRunner = async ({ path, text, above: [{ folder, text: manifest }], manifests }) => {
  const [top = "", ...names] = operandFrom(folder, path)
    .replace(/(\/(mod|main|lib))?\.rs$/, "")
    .split("/");
  if (!/#\[(\w+::)*(rs)?test\b/.test(await text()) && top !== "tests") return undefined;
  if (names.some((name) => name.startsWith("-"))) return undefined;
  const words = ["cargo", "test"];
  if (top === "src") return { folder, words: names.length > 0 ? [...words, `${names.join("::")}::`] : words };
  const [target, ...modules] = names;
  if (top !== "tests" || !target) return { folder, words };
  const roots = [`tests/${target}.rs`, `tests/${target}/main.rs`];
  // Without automatic targets, the files are modules of a target that the manifest names.
  if (/^autotests ?= ?false/m.test(manifest) || !roots.some((root) => manifests.fileAt(folder, root)))
    return { folder, words: [...words, `${names.join("::")}::`] };
  return {
    folder,
    words: [...words, "--test", target, ...(modules.length > 0 ? [`${modules.join("::")}::`] : [])],
  };
};

export const jvm: TestRunner = ({ path, above, manifests }) => {
  const name = stemOf(path);
  const nearest = above.filter(({ folder }) => folder === above[0].folder);
  const {
    ecosystem,
    folder: module,
    text,
  } = nearest.find(({ ecosystem }) => ecosystem === "maven") ?? above[0];
  if (ecosystem === "maven") {
    const { folder } = above.findLast((each) => each.ecosystem === "maven") ?? above[0];
    const program = manifests.fileAt(folder, "mvnw") ? "./mvnw" : "mvn";
    const isIntegration = name.endsWith("IT") && above.some((each) => each.text.includes("failsafe"));
    const [phase, property, plugin] = isIntegration
      ? ["verify", "it.test", "failsafe"]
      : ["test", "test", "surefire"];
    const others = ["-pl", operandFrom(folder, module), "-am", `-D${plugin}.failIfNoSpecifiedTests=false`];
    return { folder, words: [program, phase, `-D${property}=${name}`, ...(module === folder ? [] : others)] };
  }
  const isRoot = (each: string): boolean =>
    ["settings.gradle", "settings.gradle.kts", "gradlew"].some((file) => manifests.fileAt(each, file));
  const folder = upwardsFrom(module).find(isRoot) ?? module;
  const set = /(?:^|\/)src\/(\w*[tT]est)\//.exec(path)?.[1] ?? "test";
  // These source sets need a device or a platform, and do not accept this filter.
  if (/^(android|common)/.test(set)) return undefined;
  const task = set === "test" && /\bandroid ?\{/.test(text) ? "testDebugUnitTest" : set;
  const project = module === folder ? "" : `:${operandFrom(folder, module).replaceAll("/", ":")}`;
  const program = manifests.fileAt(folder, "gradlew") ? "./gradlew" : "gradle";
  return { folder, words: [program, `${project}:${task}`, "--tests", `*.${name}`] };
};

export const php: TestRunner = ({ path, above, manifests }) => {
  for (const { folder, dependencies } of above) {
    const programs = [
      dependencies.has("pestphp/pest") && ["vendor/bin/pest"],
      dependencies.has("nunomaduro/collision") &&
        manifests.fileAt(folder, "artisan") && ["php", "artisan", "test"],
      manifests.fileAt(folder, "bin/phpunit") && ["php", "bin/phpunit"],
      dependencies.has("phpunit/phpunit") && ["vendor/bin/phpunit"],
    ];
    const program = programs.find(Array.isArray);
    if (program) return { folder, words: [...program, operandFrom(folder, path)] };
  }
  return undefined;
};

export const ruby: TestRunner = ({ path, above: [{ folder, dependencies, text }], manifests }) => {
  const operand = operandFrom(folder, path);
  // A gem lists its tools in its gemspec.
  const has = (gem: string): boolean =>
    /^gemspec\b/m.test(text) || [...dependencies.keys()].some((each) => each.startsWith(gem));
  if (path.endsWith("_spec.rb") && (manifests.fileAt(folder, ".rspec") || /\brspec\b/.test(text)))
    return { folder, words: ["bundle", "exec", "rspec", operand] };
  if (manifests.fileAt(folder, "bin/rails")) return { folder, words: ["bin/rails", "test", operand] };
  if (!has("minitest") && !has("test-unit")) return undefined;
  return { folder, words: ["bundle", "exec", "ruby", "-Ilib", "-Itest", operand] };
};

export const dotnet: TestRunner = ({ path, above: [{ file, text }] }) =>
  /test|[xn]unit/i.test(`${file.path} ${text}`)
    ? {
        folder: "",
        words: [
          "dotnet",
          "test",
          operandFrom("", file.path),
          "--filter",
          `FullyQualifiedName~${stemOf(path)}`,
        ],
      }
    : undefined;

export const mix: TestRunner = ({ path, above: [{ folder }] }) => ({
  folder,
  words: ["mix", "test", operandFrom(folder, path)],
});
