import { getOrCreate } from "../../core/collections.js";
import { matchEnd } from "../spans.js";
import type { Call } from "./call.js";
import { FrameworkFile } from "./file.js";
import type { CallRule, Framework } from "./rule.js";
import type { Outlined } from "./scanned-file.js";
import { FRAMEWORKS } from "./tables/all.js";

interface LanguageTable {
  frameworks: Framework[];
  calls: { rule: CallRule; name: RegExp; needs: RegExp | undefined }[];
  /** Matches the names that any rule reads. */
  anyName: RegExp;
}

const ARGUMENTS = / ?\(|<|::<|![([]/y;
const ATTRIBUTE = /#\[[\w:]{1,80}/y;

/** Longer chains are skipped, since finding a name's term walks its whole chain. */
const MAX_CHAIN = 500;

const tables = new Map<string, LanguageTable>();

function tableOf(language: string): LanguageTable {
  return getOrCreate(tables, language, () => {
    const frameworks = FRAMEWORKS.filter(({ languages }) => languages.includes(language));
    const calls = frameworks.flatMap(({ rules, needs }) =>
      rules.flatMap((rule) =>
        "calls" in rule ? { rule, needs, name: new RegExp(`^(?:${rule.calls})$`) } : [],
      ),
    );
    return {
      frameworks,
      calls,
      anyName: new RegExp(`^(?:${calls.map(({ rule }) => rule.calls).join("|")})$`),
    };
  });
}

/**
 * Finds a file's routes, events and other framework connections. It sees each name while the words are
 * scanned, and keeps the few that some rule reads.
 */
export class FrameworkReader {
  readonly #table: LanguageTable;
  readonly #names: { name: string; start: number }[] = [];
  readonly #isRead = new Map<string, boolean>();

  constructor(language: string) {
    this.#table = tableOf(language);
  }

  readonly see = (name: string, start: number): void => {
    let isRead = this.#isRead.get(name);
    if (isRead === undefined) {
      isRead = this.#table.anyName.test(name);
      this.#isRead.set(name, isRead);
    }
    if (isRead) this.#names.push({ name, start });
  };

  read(outlined: Outlined): FrameworkFile {
    const file = new FrameworkFile(outlined);
    if (file.language === "rust") this.#seeAttributes(file);
    for (const { call, rules } of this.#callsIn(file)) rules.some((rule) => rule.read(call, file) === true);
    for (const { rules, needs } of this.#table.frameworks) {
      for (const rule of rules) {
        if ("calls" in rule || (needs && !file.has(needs))) continue;
        if ("text" in rule) {
          for (const match of file.text.matchAll(rule.text))
            if (!file.isMinified(match.index) && !file.gapAt(match.index)?.isBlank) rule.match(match, file);
        } else
          for (const each of file.symbols) if (rule.symbols.test(each.symbol.name)) rule.visit(each, file);
      }
    }
    file.found.mounts = file.found.mounts.concat(file.routers.mounts());
    return file;
  }

  /** Rust's attributes are found separately, because the scan of words skips them. */
  #seeAttributes({ text, outlined }: FrameworkFile): void {
    for (const { start, isCode } of outlined.gaps) {
      const end = isCode ? matchEnd(ATTRIBUTE, text, start) : -1;
      const name = end < 0 ? undefined : /\w+$/.exec(text.slice(start, end))?.[0];
      if (name) this.see(name, end - name.length);
    }
    this.#names.sort((a, b) => a.start - b.start);
  }

  /**
   * All calls are found before any is read, since an annotation's meaning can depend on the next annotation.
   */
  #callsIn(file: FrameworkFile): { call: Call; rules: CallRule[] }[] {
    const needsNoParentheses = /^(?:ruby|elixir|kotlin)$/.test(file.language);
    const byName = new Map<string, CallRule[]>();
    return this.#names.flatMap(({ name, start }) => {
      const named = getOrCreate(byName, name, () =>
        this.#table.calls.flatMap((each) =>
          each.name.test(name) && (!each.needs || file.has(each.needs)) ? each.rule : [],
        ),
      );
      // Most of these names belong to variables, such as `request`, and parsing their
      // chains would dominate the cost.
      const isCalled = needsNoParentheses || matchEnd(ARGUMENTS, file.text, start + name.length) >= 0;
      if (!named.some((rule) => isCalled || rule.isAnnotation || rule.isValue)) return [];
      if (file.layout.declared.has(start) || file.isMinified(start)) return [];
      const call = file.expressions.callAt(start);
      if (!call || call.depth > MAX_CHAIN) return [];
      const isAnnotation = file.isAnnotation(call);
      if (isAnnotation) file.annotationsOf(file.annotated(call)).push(call);
      const rules = named.filter(
        (rule) => (rule.isAnnotation ?? false) === isAnnotation && (rule.on?.test(call.owner) ?? true),
      );
      return { call, rules };
    });
  }
}
