import { getOrCreate } from "../../core/collections.js";
import { folderOf, isWithin, joinPath, stemOf } from "../../core/paths.js";
import { nearestTo } from "../locations.js";
import { nuxtAppOf } from "../manifests/nuxt.js";
import { componentKey, componentStem, wordsOf } from "../manifests/web-names.js";
import type { Project } from "../project.js";

/** A file, and the name under which it exports something. */
type Source = [path: string, name: string];

/** The exports that a name may mean in a Nuxt application, where composables and the like need no import. */
export function autoImportsOf(project: Project, user: string, name: string): Source[] {
  const app = nuxtAppOf(project, folderOf(user));
  if (!app) return [];
  const isServer = [app.root, ...app.sources].some((base) => isWithin(user, joinPath(base, "server")));
  const side = isServer ? "server" : "client";
  const exported = project.memo(`auto-imports ${side} ${app.root}`, () => {
    const paths = app.autoImports[side].flatMap((folder) => project.filesIn(folder));
    const byName = new Map<string, Source[]>();
    for (const { path, outline } of project.units(paths.filter((each) => /\.[cm]?[jt]sx?$/.test(each)))) {
      for (const { name: own } of outline.exports) {
        const known =
          own === "default" ? stemOf(path).replace(/-(\w)/g, (_, first: string) => first.toUpperCase()) : own;
        getOrCreate(byName, known, () => []).push([path, own]);
      }
    }
    return byName;
  });
  return exported.get(name) ?? (exported.get("*") ?? []).map(([path]) => [path, name]);
}

/**
 * Finds the component for a tag that is not imported. Outside Nuxt this is a guess, as a
 * plugin may have registered it.
 */
export function componentOf(
  project: Project,
  user: string,
  tag: string,
): { path: string; isGuessed: boolean } | undefined {
  const app = nuxtAppOf(project, folderOf(user));
  const wanted = [tag, tag.replace(/^Lazy(?=[A-Z])/, "")].map((each) => wordsOf(each).join(""));
  const candidates = project.filesNamed(componentKey(tag)).filter((path) => isWithin(path, app?.root ?? ""));
  const named = (nameOf: (path: string) => string[]): string[] =>
    candidates.filter((path) => wanted.includes(nameOf(path).join("")));
  const prefixed = app ? named(prefixedName) : [];
  const found = prefixed.length > 0 ? prefixed : named((path) => wordsOf(componentStem(path)));
  const [path] = nearestTo(user, found);
  return path === undefined ? undefined : { path, isGuessed: !app || found.length > 1 };
}

/**
 * Nuxt names `base/form/FormInput.vue` `BaseFormInput`: the folders that the file's name
 * does not repeat, then the name.
 */
function prefixedName(path: string): string[] {
  const folders = folderOf(`/${path}`.replace(/^.*?\/components\/(?:global\/)?/, "")).split("/");
  if (stemOf(path) === "index") folders.pop();
  const own = wordsOf(componentStem(path));
  const repeated = folders.findIndex((_, at) =>
    wordsOf(folders.slice(at).join("/")).every((word, index) => word === own[index]),
  );
  return [...wordsOf(folders.slice(0, repeated < 0 ? undefined : repeated).join("/")), ...own];
}
