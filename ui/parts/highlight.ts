import { common, createLowlight } from "lowlight";

export interface Token {
  text: string;
  className?: string;
}

type Node = ReturnType<ReturnType<typeof createLowlight>["highlight"]>["children"][number];

const lowlight = createLowlight(common);
lowlight.registerAlias({ xml: ["vue", "astro"], python: "notebook", kotlin: "scala", ruby: "elixir" });

/** Beyond these limits, highlighting would freeze the page. */
const MAX_LENGTH = 400_000;
const LONG_LINE = /^[^\n]{2000}/m;

/** Returns each line's tokens as plain data, so that nothing in a file can become markup. */
export function highlight(text: string, language: string): Token[][] {
  const isPlain = !lowlight.registered(language) || text.length > MAX_LENGTH || LONG_LINE.test(text);
  const lines: Token[][] = [[]];
  const add = (node: Node, className?: string): void => {
    if (node.type === "element")
      for (const child of node.children) add(child, [node.properties.className].flat().join(" "));
    if (node.type !== "text") return;
    for (const [at, part] of node.value.split("\n").entries()) {
      if (at > 0) lines.push([]);
      if (part !== "") lines.at(-1)?.push({ text: part, className });
    }
  };
  const value = text.replaceAll("\r\n", "\n").replace(/\n$/, "");
  for (const node of isPlain
    ? [{ type: "text", value } as const]
    : lowlight.highlight(language, value).children)
    add(node);
  return lines;
}

const COMMON_WORDS = /^(and|are|does|for|from|how|the|that|this|what|when|where|which|who|why|with)$/;

/**
 * Returns a pattern for a query's words, with their common endings optional. Its one group makes `split` keep the
 * matches.
 */
export function patternOf(query: string): RegExp | undefined {
  const words = (query.toLowerCase().match(/[\p{L}\p{N}_]{3,}/gu) ?? [])
    .filter((word) => !COMMON_WORDS.test(word))
    .slice(0, 30)
    .map((word) => word.replace(/(?<=.{4})(ing|ied|ies|ed|s)$/, "(?:$1)?"));
  return words.length > 0
    ? new RegExp(`(${words.sort((a, b) => b.length - a.length).join("|")})`, "iu")
    : undefined;
}
