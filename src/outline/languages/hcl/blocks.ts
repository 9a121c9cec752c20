import type { Node, QueryMatch } from "web-tree-sitter";
import type { Import } from "../../../core/outline.js";
import type { Captures } from "../../captures.js";
import { type Word, wordAt } from "../../uses/words.js";
import { matchOf } from "../matches.js";
import { childOfType, importAt, importedName, unquote } from "../nodes.js";

/** The arguments of a module call that are not variables of that module. */
const META_ARGUMENT = /^(?:source|version|count|for_each|providers|depends_on)$/;

/**
 * Reads a file's blocks. Each is named by the address that expressions use, such as
 * `var.region` or `aws_vpc.main`.
 */
export function readBody(body: Node): QueryMatch[] {
  return body.namedChildren.flatMap((node) => {
    if (node.type === "attribute") return readAttribute(node, "");
    return node.type === "block" ? readBlock(node) : [];
  });
}

function readBlock(node: Node): QueryMatch[] {
  const head = headOf(node);
  const [type = "", ...labels] = head.map(({ text }) => unquote(text));
  const [name, body] = [head.at(-1), childOfType(node, "block_start")];
  const attributes = attributesOf(node);
  const argument = (key: string): Node | undefined =>
    attributes.find((each) => each.firstChild?.text === key)?.lastNamedChild ?? undefined;
  const source = type === "module" || type === "terraform" ? argument("source") : undefined;
  if (labels.length === 0) {
    const members = type === "locals" ? attributes.flatMap((each) => readAttribute(each, "local.")) : [];
    return [matchOf({ "definition.block": node, name, body, import: source }), ...members];
  }
  const kind = type === "module" ? "module" : /^(?:variable|output)$/.test(type) ? "variable" : "class";
  const address = type === "resource" ? labels : [type === "variable" ? "var" : type, ...labels];
  const description = argument("description");
  const parts = {
    [`definition.${kind}`]: node,
    name,
    "name.path": name,
    body,
    import: source,
    "comment.inner": description?.text.startsWith('"') ? description : undefined,
    "module.call": type === "module" ? node : undefined,
  };
  return [matchOf(parts, address.join("."))];
}

function readAttribute(node: Node, prefix: string): QueryMatch[] {
  const name = node.firstChild;
  const parts = { "definition.variable": node, name, "name.path": name, value: node.lastNamedChild };
  return name ? [matchOf(parts, prefix + name.text)] : [];
}

/** Returns a block's type and labels. */
function headOf(block: Node): Node[] {
  return block.namedChildren.filter(({ type }) => type === "identifier" || type === "string_lit");
}

function attributesOf(block: Node): Node[] {
  return childOfType(block, "body")?.namedChildren.filter(({ type }) => type === "attribute") ?? [];
}

export function readImports(source: Node): Import[] {
  const block = source.parent?.parent?.parent;
  const label = block && headOf(block)[1];
  const names = label ? [importedName("*", unquote(label.text))] : [];
  return /^"[^"$]+"$/.test(source.text) ? [importAt(source, unquote(source.text), names)] : [];
}

/**
 * Adds a mention of the module's variable, such as `module.vpc.var.cidr`, for each argument of a module call.
 */
export function addInputs(words: Word[], captures: Captures): void {
  // Words are identified by offset. These are not in the text, so they get negative offsets.
  let nowhere = -1;
  const wordOf = (receiver: Word | undefined, name: string, start = nowhere--): Word =>
    wordAt(name, start, receiver);
  for (const call of captures.named("module.call")) {
    const path = ["module", unquote(headOf(call)[1]?.text ?? ""), "var"];
    const variables = path.reduce<Word | undefined>((owner, name) => wordOf(owner, name), undefined);
    for (const { firstChild: key } of attributesOf(call))
      if (key && !META_ARGUMENT.test(key.text)) words.push(wordOf(variables, key.text, key.startIndex));
  }
  words.sort((a, b) => a.start - b.start);
}
