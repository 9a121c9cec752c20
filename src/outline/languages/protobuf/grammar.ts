import { type Outline, qualifiedName, type SymbolKind } from "../../../core/outline.js";
import type { Reader } from "../../grammar.js";
import { braces } from "../../notation.js";
import { methodKey } from "../../rpc-keys.js";
import { SchemaFile } from "../schema-file.js";

export const protobuf: Reader = {
  name: "protobuf",
  language: "protobuf",
  extensions: [".proto"],
  notation: braces({ isListed: () => false }),
  read: async (text) => new ProtoReader(new SchemaFile(text, TOKEN)).read(),
};

const TOKEN = /(\/\/.*|\/\*[\s\S]*?(?:\*\/|$))|"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|'[^'\n]*'?|[\w.]+|\S/g;
const KINDS = new Map<string, SymbolKind>([
  ["message", "class"],
  ["enum", "enum"],
  ["service", "interface"],
  ["oneof", "block"],
  ["extend", "block"],
]);
const NO_SYMBOL = /^(?:syntax|edition|option|reserved|extensions|;)$/;
const NO_TYPE =
  /^(?:double|float|[us]?int(?:32|64)|s?fixed(?:32|64)|bool|string|bytes|map|stream|returns|repeated|optional|required|\W)$/;
const MAX_DEPTH = 50;

class ProtoReader {
  #package = "";
  /** The tokens that name types, each with its enclosing message. */
  readonly #types: { at: number; scope: string | undefined }[] = [];

  constructor(private readonly file: SchemaFile) {}

  read(): Outline {
    this.#readBody(0, this.file.tokens.length, undefined, 0);
    this.#linkTypes();
    return { ...this.file.outline(), ...(this.#package && { namespace: this.#package }) };
  }

  #readBody(start: number, end: number, container: number | undefined, depth: number): void {
    const { file } = this;
    for (let from = start, to = start; from < end; from = to) {
      let body = from;
      while (body < end && !/^[{;]$/.test(file.textAt(body))) body = file.after(body);
      to = Math.min(end, file.after(body));
      const [word, name] = [file.textAt(from), file.textAt(from + 1)];
      const kind = file.textAt(body) === "{" ? KINDS.get(word) : undefined;
      if (kind && depth < MAX_DEPTH) {
        const index = file.add({ name, kind, container }, { from, body, to });
        if (container === undefined && kind !== "block")
          file.handle("schema-type", `${this.#package}.${name}`, index);
        this.#readBody(body + 1, file.textAt(to - 1) === "}" ? to - 1 : to, index, depth + 1);
      } else if (container !== undefined && !NO_SYMBOL.test(word))
        this.#readMember(from, body, to, container);
      else if (word === "package") this.#package = name;
      else if (word === "import")
        file.imports.push({ source: file.textAt(body - 1).slice(1, -1), names: [], line: file.lineAt(from) });
      else if (!NO_SYMBOL.test(word)) file.fail(from);
    }
  }

  #readMember(from: number, end: number, to: number, container: number): void {
    const { file } = this;
    const words = file.tokens.slice(from, end).map(({ text }) => text);
    const [isMethod, equals] = [words[0] === "rpc" && words[2] === "(", words.indexOf("=")];
    if (!isMethod && equals < 1) {
      file.fail(from);
      return;
    }
    const name = words[isMethod ? 1 : equals - 1] ?? "";
    // A field's options are not part of its signature.
    const body = isMethod || !words.includes("[") ? end : from + words.indexOf("[");
    const index = file.add({ name, kind: isMethod ? "method" : "property", container }, { from, body, to });
    if (isMethod) file.handle("schema", methodKey(name), index);
    const [first, last] = isMethod ? [from + 2, end] : [from, from + equals - 1];
    for (let at = first; at < last; at++)
      if (!NO_TYPE.test(file.textAt(at))) this.#types.push({ at, scope: file.symbols[index]?.parent });
  }

  /** A type name is looked up in each enclosing message, and then in the files of its package. */
  #linkTypes(): void {
    const { file } = this;
    const own = new Set(
      file.symbols.filter(({ kind }) => kind === "class" || kind === "enum").map(qualifiedName),
    );
    for (const { at, scope } of this.#types) {
      const [name, outer] = [file.textAt(at), scope?.split(".") ?? []];
      const candidates = [
        ...outer.map((_, cut) => [...outer.slice(0, outer.length - cut), name].join(".")),
        name,
      ];
      const to = candidates.find((each) => own.has(each));
      const [, pack, type] = /^\.?((?:[a-z]\w*\.)*)(\w+)/.exec(name) ?? [];
      if (to) file.endpoints.links.push({ line: file.lineAt(at), role: "use", to });
      else file.send("schema-type", `${pack || `${this.#package}.`}${type}`, at);
    }
  }
}
