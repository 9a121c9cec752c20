import { required } from "../../core/collections.js";
import { qualifiedName } from "../../core/outline.js";
import type { SecretGuard } from "../../secrets/guard.js";
import type { Corpus } from "../../snapshot/corpus.js";
import { shorten } from "../../text/lines.js";
import type { PackFile, PackFileLoader } from "../plan/pack-file.js";
import type { CallGraph } from "./call-graph.js";
import { bodyOf, inPreorder, type Step } from "./call-tree.js";
import type { Hop } from "./hops.js";

const MAX_TEXT = 160;

/** Steps with their files, which are redacted as the loader's are. */
export class ShownSteps {
  private constructor(
    /** The most important steps come first, and each comes after its caller. */
    readonly steps: readonly Step[],
    private readonly files: ReadonlyMap<string, PackFile>,
  ) {}

  static async load(steps: readonly Step[], calls: CallGraph, loader: PackFileLoader): Promise<ShownSteps> {
    const files = new Set(steps.map(({ node }) => calls.sources.symbols.unit(node.place.path).file));
    const packFiles = await loader.withText([...files]);
    return new ShownSteps(steps, new Map(packFiles.map((each) => [each.file.path, each])));
  }

  first(count: number): ShownSteps {
    return new ShownSteps(this.steps.slice(0, count), this.files);
  }

  fileOf({ node: { place } }: Step): PackFile {
    return required(this.files.get(place.path), place.path);
  }

  /** The hops in depth-first order. */
  get hops(): Hop[] {
    return inPreorder(this.steps).map((step) => this.#hopOf(step));
  }

  /** Reports the secrets in the hops' names and lines. */
  async audit(corpus: Corpus, guard: SecretGuard): Promise<void> {
    for (const [path, packFile] of this.files) {
      const own = this.steps.filter((step) => this.fileOf(step) === packFile);
      const read = (): Promise<string> => corpus.text(packFile.file);
      for (const { node } of own) {
        const name = node.symbol && qualifiedName(node.symbol);
        if (name) await guard.checkExcerpt(path, name, bodyOf({ node, depth: 0 }, []), read);
      }
      const callLines = this.steps.flatMap(({ call }) =>
        call?.from.place.path === path ? { startLine: call.line, endLine: call.line } : [],
      );
      if (callLines.length > 0) guard.checkText(path, await read(), callLines);
    }
  }

  #hopOf(step: Step): Hop {
    const { node, depth, caller, call } = step;
    const { startLine: line, endLine } = bodyOf(step, this.steps);
    const symbol = this.fileOf(step).outline.symbols[node.place.symbol ?? -1];
    const hop = {
      path: node.place.path,
      line,
      endLine,
      ...(symbol && { name: qualifiedName(symbol) }),
      depth,
    };
    if (!caller || !call) return { ...hop, kind: "start", confidence: "resolved" };
    const { file, lines } = this.fileOf(caller);
    const text = shorten(lines.slice({ startLine: call.line, endLine: call.line }).trim(), MAX_TEXT);
    const from = { path: file.path, line: call.line, text };
    return { ...hop, kind: call.kind, confidence: call.confidence, from };
  }
}
