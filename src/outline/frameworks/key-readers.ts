import type { Channel, NamedLink } from "../../core/endpoints.js";
import { isCallable, qualifiedName } from "../../core/outline.js";
import type { PlacedSymbol } from "../layout.js";
import {
  type Call,
  type Expression,
  elementsOf,
  lastCallOf,
  literalOf,
  type Selector,
  subjectOf,
} from "./call.js";
import type { FrameworkFile } from "./file.js";
import { handlerOf, memberOf } from "./handlers.js";
import type { CallReader } from "./rule.js";

// The building blocks of the tables for events, names and templates.

/** Returns the keys that a call refers to. */
export type KeyReader = (call: Call, file: FrameworkFile) => readonly string[];

/** The platforms' built-in events. Unrelated objects emit them, so their names must not create links. */
const BUILT_IN_EVENT =
  /^(?:abort|activate|blur|cancel|change|click|close|connect(?:ion|_error)?|data|disconnect|done|drain|drop|end|error|exit|finish|focus(?:in|out)?|input|line|listening|load|message|open|paste|readable|ready|request|reset|resize|response|scroll|select|submit|timeout|update|upgrade|(?:key|mouse|touch|pointer|drag|before|animation|transition)[a-z]*|dblclick|contextmenu|popstate|visibilitychange|DOMContentLoaded|SIG[A-Z]+|un(?:caught|handled)\w+|\*)$/;
/** These types are passed to handlers but are not messages. */
const PLAIN_TYPE =
  /^(?:[a-z].*|Object|String|Exception|Throwable|\w*Request(?:Interface)?(?<=^(?:Http|Server)?Request\w*)|Closure|Event|T|T[A-Z]\w*)$/;

/** Reads keys from the strings or constants in the first of these arguments. */
export function named(...selectors: Selector[]): KeyReader {
  return (call, file) => {
    const argument = call.arg(...selectors);
    const values =
      file.source.text[argument?.start ?? 0] === "{" && file.language !== "java" ? [] : elementsOf(argument);
    return values.flatMap((each) => file.values.keys(each)).filter((key) => !BUILT_IN_EVENT.test(key));
  };
}

/** Reads the key from an argument's class, as in `new Paid()`, `Paid::class` or a variable. */
export function typed(...selectors: Selector[]): KeyReader {
  return (call, file) => {
    const last = subjectOf(lastCallOf(call.arg(...selectors)));
    const type = call.typeArguments ?? file.terms.list[file.termOf(last) ?? -1]?.[0] ?? last?.name;
    return messageKeys(last?.receiver && !/^[A-Z]/.test(type ?? "") ? last.receiver.name : type);
  };
}

export function messageKeys(type: string | undefined): string[] {
  const name = type?.slice(Math.max(type.lastIndexOf("\\"), type.lastIndexOf(".")) + 1);
  return name && /^\w+$/.test(name) && !PLAIN_TYPE.test(name) ? [name] : [];
}

/** The type of a method's first parameter, or what that wraps, as in `ConsumeContext<Paid>`. */
export function parameterKeys(file: FrameworkFile, { definition, symbol }: PlacedSymbol): string[] {
  if (!isCallable(symbol.kind)) return [];
  const head = file.text.slice(definition.nameStart, definition.nameStart + 300);
  const parameter = /\(([^,)]*)/.exec(head)?.[1] ?? "";
  return messageKeys(
    /(?:Context|Message)<(\w+)>/.exec(parameter)?.[1] ?? /(?<![\w@$])[A-Z][\w\\.]*/.exec(parameter)?.[0],
  );
}

export function sends(channel: Channel, keys: KeyReader): CallReader {
  return (call, file) => {
    for (const key of keys(call, file)) file.send(channel, key, call);
  };
}

/**
 * Creates a reader that registers a handler. An annotation needs no `handler`,
 * since it annotates the handler.
 */
export function handles(channel: Channel, keys: KeyReader, ...handler: Selector[]): CallReader {
  return (call, file) => {
    const argument = call.arg(...handler);
    const all = argument || call.block || file.isAnnotation(call) ? keys(call, file) : [];
    if (all[0] === undefined || argument?.kind === "text") return;
    const to = handlerOf({ file, call, label: `on ${all[0].replace(/^=/, "")}` }, argument);
    const around = file.namesAround(call.start).slice(0, 1);
    for (const key of all) file.handle(channel, key, call, [...to, ...around]);
  };
}

/** Registers a symbol as the handler of some keys. */
export function handleBy(
  file: FrameworkFile,
  channel: Channel,
  keys: readonly string[],
  by: PlacedSymbol,
  scope?: string,
): void {
  for (const key of keys)
    file.handle(channel, key, { start: by.definition.nameStart }, [qualifiedName(by.symbol)], { scope });
}

/** Reads a call such as `getattr(cart, "add")`, in which one argument names a member of another. */
export function namesMember(owner: Selector, name: Selector): CallReader {
  return (call, file) => {
    const [subject, member] = [subjectOf(lastCallOf(call.arg(owner))), call.arg(name)];
    const word = literalOf(member);
    if (subject && member && word) file.link("string", memberOf(file, subject, word), member);
  };
}

/** Reads a call such as `Job.perform_later`, which runs `method` on its receiver. */
export function runs(method: string, role: NamedLink["role"] = "event"): CallReader {
  return (call, file) => {
    const owner = call.receiver?.name === "set" ? call.receiver.receiver : call.receiver;
    if (owner) file.link(role, memberOf(file, owner, method), call);
  };
}

/** How a framework finds a template's file by its name. */
export interface TemplateNaming {
  endings: readonly string[];
  /** Maps the name to the end of the file's path, if the two differ. */
  pathOf?(name: string): string;
}

export function linkTemplate(
  file: FrameworkFile,
  naming: TemplateNaming,
  value: Expression | undefined,
): void {
  for (const each of elementsOf(value)) {
    const name = file.values.word(each)?.replace(/^~?\//, "");
    if (!name || /\s/.test(name)) continue;
    const hasEnding = !naming.pathOf && /\.\w+$/.test(name);
    file.link(
      "template",
      { file: naming.pathOf?.(name) ?? name, endings: hasEnding ? undefined : naming.endings },
      each,
    );
  }
}

export function renders(naming: TemplateNaming, ...selectors: Selector[]): CallReader {
  return (call, file) => {
    const value = selectors
      .map((each) => call.arg(each))
      .find((each) => file.values.word(each) !== undefined);
    linkTemplate(file, naming, value);
  };
}
