import type { Layout } from "../layout.js";
import { matchEnd, type Span } from "../spans.js";
import { type Binding, Locals } from "./locals.js";
import type { Word } from "./words.js";

// Applications get their services from containers and wrappers in third-party libraries, so no indexed
// declaration gives the type of the result. These patterns replace the missing declarations.

const SCRIPT_LOOKUP =
  /(?:inject|(?<=(?:[cC]ontainer|[iI]njector|[mM]odule|[mM]oduleRef|\bapp|TestBed)\.)(?:get|resolve))[<(](?=[A-Z]\w*[>),])/y;

/** For each language, a pattern from a call's name up to the argument that gives its result's type. */
const LOOKUPS: Record<string, RegExp> = {
  java: /(?:getBean|getInstance|getService|mock)\((?=[\w.]+\.class\b)|(?:verify|spy|(?<=\.)when|(?<=\.)given)\((?=[\w.]+[,)])/y,
  kotlin: /(?:inject|getBean|viewModels?|activityViewModels|hiltViewModel|mockk?|spyk)<(?=[\w.]+>\()/y,
  csharp:
    /(?:Get(?:Required)?(?:Keyed)?Service|Resolve|(?:Get|Add)Component|Deserialize(?:Object|Async)?|(?:Read|Get)FromJsonAsync|For|Of)<(?=[\w.]+>)/y,
  php: /(?:app|resolve|make|makeWith|get|mock|createMock|createStub)\((?=[\w\\]+::class\b)/y,
  typescript: SCRIPT_LOOKUP,
  javascript: SCRIPT_LOOKUP,
};
const ARGUMENT = /[\w.\\]*?(?=\.class\b|[^\w.\\])/y;

const HAS_WRAPPERS = /^(java|kotlin|csharp)$/;
/** Matches a wrapper type, up to the type that it holds. */
const WRAPPER =
  /(?:new )?(?:(?:Optional|(?:Object)?Provider|Supplier|Lazy|Mock|IOptions(?:Monitor|Snapshot)?|I?(?:ReadOnly|Mutable|Array|Hash)?(?:List|Set|Collection|Enumerable|Iterable))<|(?:Mutable|Hash)?Map<\w+, ?)(?:\? extends )?/y;
/**
 * `UNWRAPS` members return a wrapper's content, `VISITS` pass it to a function, and
 * `KEEPS` return a wrapper again.
 */
const UNWRAPS =
  /^(get|getObject|getIfAvailable|orElse|orElseGet|orElseThrow|first|[Vv]alue|CurrentValue|Object|(First|Last|Single)(OrDefault)?)$/;
const VISITS =
  /^([fF]orEach|ifPresent|map|flatMap|filter|(any|all|none)Match|Select(Many)?|Where|Any|All|First(OrDefault)?|OrderBy)$/;
const KEEPS = /^(stream|filter|sorted|findFirst|findAny|values|Where|OrderBy|ToList|ToArray)$/;
const LOOP = / ?(?:in\b|:) ?/y;
const ARROW = / ?[-=]>/y;

/** Sets `yields` on the words whose type is written nearby, and gives loop variables their element type. */
export function readIdioms(
  language: string,
  words: readonly Word[],
  bindings: ReadonlyMap<number, Binding>,
  { text, layout }: { text: string; layout: Layout },
): void {
  const lookup = LOOKUPS[language];
  for (const word of lookup ? words : []) {
    const start = word.isCalled ? matchEnd(lookup as RegExp, text, word.start) : -1;
    if (start >= 0) word.yields = { start, end: matchEnd(ARGUMENT, text, start) };
  }
  const held = HAS_WRAPPERS.test(language) ? wrappersIn(bindings, text, layout) : undefined;
  if (!held) return;
  for (const [at, word] of words.entries()) {
    if (word.receiver && UNWRAPS.test(word.name)) word.yields ??= held(word.receiver);
    const binding = bindings.get(word.start);
    if (!binding || (binding.source && text.slice(binding.source.start, binding.source.end) !== "var"))
      continue;
    const [before, { end }] = [words[at - 1], binding.name];
    let collection = words[at + 1]?.start === matchEnd(LOOP, text, end) ? words[at + 1] : undefined;
    while (collection?.member) collection = collection.member;
    if (before?.receiver && VISITS.test(before.name) && matchEnd(ARROW, text, end) > 0)
      collection = before.receiver;
    binding.source = (collection && held(collection)) ?? binding.source;
  }
}

/** Returns a lookup of the type inside a variable's wrapper, or nothing if no variable has a wrapper type. */
function wrappersIn(
  bindings: ReadonlyMap<number, Binding>,
  text: string,
  layout: Layout,
): ((word: Word) => Span | undefined) | undefined {
  const nameOf = ({ name }: Binding): string => text.slice(name.start, name.end);
  const contents = new Map<Binding | undefined, Span>();
  for (const binding of bindings.values()) {
    const { source } = binding;
    const start = source ? matchEnd(WRAPPER, text, source.start) : -1;
    if (source && start >= 0) contents.set(binding, { start, end: source.end });
    else if (source && text.startsWith("[]", source.end - 2)) contents.set(binding, source);
  }
  if (contents.size === 0) return undefined;

  const names = new Set(Array.from(contents.keys(), (binding) => binding && nameOf(binding)));
  const [locals, members] = [new Locals(layout, false), new Map<string, Binding>()];
  for (const binding of bindings.values()) {
    const symbol = layout.declared.get(binding.name.start)?.symbol;
    if (symbol) members.set(`${symbol.parent} ${symbol.name}`, binding);
    else if (names.has(nameOf(binding))) locals.add(nameOf(binding), binding);
  }
  return (last) => {
    let word = last;
    while (word.receiver && KEEPS.test(word.name)) word = word.receiver;
    const { name, start, receiver } = word;
    if (!names.has(name) || (receiver !== undefined && receiver?.name !== "this")) return undefined;
    const local = receiver ? undefined : locals.find(name, start);
    return contents.get(local ?? members.get(`${layout.symbols.at(start)?.symbol.parent} ${name}`));
  };
}
