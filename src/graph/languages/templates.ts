import type { CorpusFile } from "../../core/files.js";
import { type CodeSymbol, qualifiedName } from "../../core/outline.js";
import { baseName, folderOf, joinPath } from "../../core/paths.js";
import { TAG_OWNER } from "../../core/uses.js";
import {
  firstOf,
  isEntity,
  type Linker,
  type Meaning,
  OPAQUE,
  OUTSIDE_MODULE,
  type Resolver,
} from "../linker.js";
import { nearestTo, pathFrom, plainModule, upwardsFrom } from "../locations.js";
import { wordsOf } from "../manifests/web-names.js";
import type { Project } from "../project.js";
import type { Entity, Unit } from "../unit.js";
import { declared as declaredInPhp } from "./php.js";

/** Where the bare names in an engine's templates come from. */
interface Host {
  /** The extension of the files that define types. */
  extension: string;
  /** Finds a function or a method that a template calls without a receiver. */
  helper(resolver: Resolver, template: Unit, name: string): Entity | undefined;
}

/** For each template language, the language families that it can call. Several engines share `.html`. */
const FAMILIES = new Map([
  ["html", ["python", "go", "jvm", "javascript", "rust"]],
  ["jinja", ["python", "javascript", "rust"]],
  ["gotemplate", ["go"]],
  ["handlebars", ["javascript"]],
  ["twig", ["php"]],
  ["erb", ["ruby"]],
  ["razor", ["csharp"]],
]);

/** Matches the files that a `Host` can return as helpers. */
const HELPER_FILE = /\bapp\/(?:helpers|controllers)\/|component\.rb$|(?:\.razor|\.cshtml|Controller)\.cs$/;

/** A name that is not a member of an Angular component is a variable set by the rendering code. */
const markup: Linker = {
  locate: () => OUTSIDE_MODULE,
  ambient: (resolver, { path }, name) =>
    firstOf(componentsOf(resolver.project, path), (component) => {
      resolver.names.add(component.name);
      return resolver.member(component, name);
    }) ?? OPAQUE,
  needsSelf: true,
};

const blade = hostedBy({
  extension: ".php",
  helper: (resolver, template, name) =>
    /^[a-z_]/.test(name) ? declaredInPhp(resolver, template, name) : undefined,
});

const LINKERS = new Map([
  ["erb", hostedBy({ extension: ".rb", helper: helperAmong(railsHelpers) })],
  ["razor", hostedBy({ extension: ".cs", helper: helperAmong(razorHelpers) })],
]);

/** Returns undefined unless the file is a template. */
export function templateLinkerOf({ path, language }: CorpusFile): Linker | undefined {
  if (language === "php") return path.endsWith(".blade.php") ? blade : undefined;
  return FAMILIES.has(language) ? (LINKERS.get(language) ?? markup) : undefined;
}

/** Whether a file is a template that code of this family can render. */
export function isTemplateFor({ language }: CorpusFile, family: string): boolean {
  return FAMILIES.get(language)?.includes(family) ?? false;
}

/** A template finds a member without its owner's name, so it depends on which owners a file has. */
export function templateFrameOf(unit: Unit): unknown {
  return HELPER_FILE.test(unit.path)
    ? [...new Set(unit.outline.symbols.map(({ parent }) => parent))]
    : templateUrlsIn(unit);
}

/** The classes of a script that name a template in their decorators, each with that template's path. */
function templateUrlsIn({ path, outline }: Unit): [component: string, template: string][] {
  return outline.imports.flatMap(({ source, line }): [string, string][] => {
    const isAround = (symbol: CodeSymbol): boolean =>
      symbol.kind === "class" && symbol.line <= line && line <= symbol.endLine;
    const component = source.endsWith(".html") ? outline.symbols.find(isAround) : undefined;
    return component ? [[qualifiedName(component), pathFrom(folderOf(path), source)]] : [];
  });
}

function componentsOf(project: Project, template: string): Entity[] {
  return project.memo(`components ${template}`, () => {
    const among = (paths: readonly string[]): Entity[] =>
      project
        .units(paths)
        .flatMap((unit) =>
          templateUrlsIn(unit).flatMap(
            ([name, path]) => (path === template && unit.entities.get(name)) || [],
          ),
        );
    const named = among(existing(project, [template.replace(/\.html$/, ".ts")]));
    if (named.length > 0) return named;
    return among(project.filesIn(folderOf(template)).filter((path) => path.endsWith(".ts")));
  });
}

function hostedBy(host: Host): Linker {
  return {
    locate: () => OUTSIDE_MODULE,
    ambient(resolver, unit, name, owner): Meaning | undefined {
      if (owner === TAG_OWNER) return razorComponent(resolver.project, unit.path, name);
      // Razor's `@code` block is a class in the template itself.
      const own = resolver.member(unit.entities.get(owner), name);
      if (isEntity(own)) return own;
      const helper = host.helper(resolver, unit, name);
      // Any other lower-case name belongs to the framework, or is a variable passed to the template.
      return helper ?? (/^[A-Z]/.test(name) ? typeNamed(resolver, host, unit.path, name) : OPAQUE);
    },
    isGuesswork: true,
    needsSelf: true,
  };
}

function helperAmong(filesOf: (project: Project, template: string) => string[]): Host["helper"] {
  return ({ project }, { path }, name) =>
    project
      .memo(`helpers ${path}`, () => project.units(filesOf(project, path)))
      .flatMap((unit) => unit.endingIn(name))[0];
}

function typeNamed(
  { project }: Resolver,
  { extension }: Host,
  template: string,
  name: string,
): Entity | undefined {
  const stem = extension === ".rb" ? wordsOf(name).join("_") : name;
  const nearest = nearestTo(template, project.filesNamed(stem + extension));
  const [type, another] = project.units(nearest).flatMap((unit) => unit.entities.get(name) ?? []);
  return another ? undefined : type;
}

function razorComponent(project: Project, user: string, tag: string): Meaning {
  const [path] = nearestTo(user, project.filesNamed(`${tag}.razor`));
  return path === undefined ? OPAQUE : { ...plainModule(path, true), callee: () => undefined };
}

/** A page's code-behind, or the controller that a view's folder is named after. */
function razorHelpers(project: Project, template: string): string[] {
  const [, root, folder] = /^(.*)\bViews\/(\w+)\/[^/]+$/.exec(template) ?? [];
  return existing(project, [folder ? `${root}Controllers/${folder}Controller.cs` : `${template}.cs`]);
}

/**
 * Lists a view component's own class, the application's helpers, and the controllers that can export helpers.
 */
function railsHelpers(project: Project, template: string): string[] {
  const beside = template.replace(/(\.\w+)?\.erb$/, ".rb");
  const component = beside.endsWith("component.rb") ? existing(project, [beside]) : [];
  const app = upwardsFrom(folderOf(template)).find((folder) => baseName(folder) === "app");
  if (app === undefined) return component;
  const own = folderOf(template).slice(`${app}/views/`.length);
  const folders = ["helpers", joinPath("helpers", folderOf(own)), "controllers/concerns"];
  const controllers = ["application", own].map((name) => `${app}/controllers/${name}_controller.rb`);
  return [
    ...component,
    ...folders.flatMap((folder) => project.filesIn(joinPath(app, folder))),
    ...existing(project, controllers),
  ];
}

function existing(project: Project, paths: readonly string[]): string[] {
  return paths.filter((path) => project.has(path));
}
