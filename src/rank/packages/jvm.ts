import { getOrCreate } from "../../core/collections.js";
import { baseName } from "../../core/paths.js";
import type { ManifestReader } from "./declared.js";

const TOKEN =
  /<!--[\s\S]*?(?:-->|$)|<!\[CDATA\[([\s\S]*?)(?:\]\]>|$)|<(\/?)([\w.:-]+)(?=[\s/>])([^<>]*)>|[^<]+/g;
const ENTITIES = new Map(Object.entries({ amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" }));
/** The elements that `readPom` needs are no deeper than this. */
const MAX_DEPTH = 6;

/** Maps the path of each POM element to its texts. Dependencies are numbered, as in `dependency[2]`. */
function textsOf(xml: string): Map<string, string[]> {
  const texts = new Map<string, string[]>();
  const open: string[] = [];
  let dependencies = 0;
  for (const [token, data, closing, name, attributes] of xml.matchAll(TOKEN)) {
    if (closing) open.pop();
    else if (name && !attributes?.endsWith("/"))
      open.push(name === "dependency" ? `${name}[${dependencies++}]` : name);
    else if ((data ?? (token.startsWith("<") ? "" : token)).trim() !== "" && open.length <= MAX_DEPTH) {
      const text = data ?? token.replace(/&(\w+);/g, (entity, key: string) => ENTITIES.get(key) ?? entity);
      getOrCreate(texts, open.join("/"), () => []).push(text.trim());
    }
  }
  return texts;
}

export const readPom: ManifestReader = ({ text }) => {
  const texts = textsOf(text);
  const at = (path: string): string | undefined => texts.get(`project/${path}`)?.[0] || undefined;
  const dependencies = [...texts.keys()]
    .flatMap((path) => /^project\/(dependencies\/[^/]+)\/artifactId$/.exec(path)?.[1] ?? [])
    .filter((dependency) => at(`${dependency}/scope`) !== "test");
  return {
    name: at("artifactId"),
    purpose: [at("description"), at("name")].find((each) => each?.includes(" ") && !each.includes("${")),
    entries: [],
    dependencies: dependencies.flatMap((dependency) => at(`${dependency}/artifactId`) ?? []),
    isPrivate: at("properties/maven.deploy.skip") === "true" || at("properties/skipPublishing") === "true",
  };
};

export const readGradle: ManifestReader = ({ text, folder }) => ({
  name: baseName(folder) || undefined,
  purpose: /^description ?= ?["']([^"'\n]+)/m.exec(text)?.[1],
  entries: [],
  dependencies: Array.from(
    text.matchAll(/\b(?:api|implementation|compile|compileOnly)[ (]project\(["']([\w:.-]+)/g),
    ([, path = ""]) => path.slice(path.lastIndexOf(":") + 1),
  ),
  isPrivate: false,
});
