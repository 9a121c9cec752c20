import { getOrCreate } from "../core/collections.js";
import type { CodeSymbol } from "../core/outline.js";
import { folderOf } from "../core/paths.js";
import type { Confidence, Graph } from "../graph/graph.js";
import { isTest } from "../graph/languages/go.js";
import { isOverridable } from "../graph/override-rules.js";
import { partsOf } from "../graph/signatures.js";
import { type Entity, lastName, symbolsOf } from "../graph/unit.js";
import { GoTypes } from "./go-types.js";
import { type Relatives, relate, type TypeGraph, weaker } from "./type-graph.js";

/** The methods that can be called on a type, including promoted and inherited ones. */
interface MethodSet {
  methods: Map<string, Entity>;
  /** The embedded types that the corpus does not define, as they are written. */
  outside: string[];
}

/** The methods of the standard library's interfaces that others most often embed. */
const STANDARD = new Map([
  ["error", ["Error"]],
  ["fmt.Stringer", ["String"]],
  ["http.Handler", ["ServeHTTP"]],
  ["http.ResponseWriter", ["Header", "Write", "WriteHeader"]],
  ["http.RoundTripper", ["RoundTrip"]],
  ["sort.Interface", ["Len", "Less", "Swap"]],
  ["context.Context", ["Deadline", "Done", "Err", "Value"]],
]);
/** As in `io.ReadWriteCloser`. */
const IO_METHODS = /Read(?!erAt|erFrom)|Write(?!rAt|rTo)|Close|Seek/g;

/** Go's interfaces and Python's protocols, which a type implements by having their methods. */
export class ImplicitInterfaces {
  readonly #methodSets = new Map<Entity, Promise<MethodSet>>();
  readonly #implementers = new Map<Entity, Promise<Relatives>>();
  readonly #namesakes = new Map<string, Promise<Entity[]>>();
  readonly #goTypes: GoTypes;

  constructor(
    private readonly graph: Graph,
    private readonly types: TypeGraph,
  ) {
    this.#goTypes = new GoTypes(graph, types);
  }

  implementersOf(contract: Entity): Promise<Relatives> {
    return getOrCreate(this.#implementers, contract, async () => {
      const found: Relatives = new Map();
      if (!isImplicit(contract)) return found;
      let rarest: { method: Entity; count: number } | undefined;
      for (const method of (await this.#methodSetOf(contract)).methods.values()) {
        const count = (await this.graph.definitionsNamed(method.name)).length;
        if (!rarest || count < rarest.count) rarest = { method, count };
      }
      for (const method of rarest ? await this.#namesakesOf(rarest.method) : []) {
        if (!(await this.#compare(method, rarest?.method as Entity))) continue;
        for (const type of await this.#typesWith(method)) {
          const confidence = await this.#implements(type, contract);
          if (confidence) relate(found, type, confidence);
        }
      }
      return found;
    });
  }

  async interfacesOf(type: Entity): Promise<Relatives> {
    const found: Relatives = new Map();
    if (!hasImplicitInterfaces(type) || isImplicit(type)) return found;
    for (const method of (await this.#methodSetOf(type)).methods.values()) {
      for (const wanted of await this.#declarationsOf(method)) {
        for (const contract of (await this.#typesWith(wanted)).filter(isImplicit)) {
          const confidence = found.has(contract) ? undefined : await this.#implements(type, contract);
          if (confidence) relate(found, contract, confidence);
        }
      }
    }
    return found;
  }

  /** Finds the methods that implement one method of an interface. */
  async methodsImplementing(wanted: Entity, contract: Entity): Promise<Relatives> {
    const found: Relatives = new Map();
    for (const [type, confidence] of await this.implementersOf(contract)) {
      const method = (await this.#methodSetOf(type)).methods.get(lastName(wanted.name));
      if (method && !this.#contractOf(method)) relate(found, method, confidence);
    }
    return found;
  }

  /** Finds the interface methods that a method implements, for its own type or for a type that embeds it. */
  async methodsImplementedBy(method: Entity): Promise<Relatives> {
    const found: Relatives = new Map();
    if (!hasImplicitInterfaces(method) || this.#contractOf(method)) return found;
    for (const wanted of await this.#declarationsOf(method)) {
      const contract = this.#contractOf(wanted) as Entity;
      for (const type of await this.#typesWith(method)) {
        const isOwn = (await this.#methodSetOf(type)).methods.get(lastName(method.name)) === method;
        const confidence = isOwn ? await this.#implements(type, contract) : undefined;
        if (confidence) relate(found, wanted, confidence);
      }
    }
    return found;
  }

  async #implements(type: Entity, contract: Entity): Promise<Confidence | undefined> {
    const paths = [type.unit.path, contract.unit.path];
    // The tests of two Go packages are never compiled into one program.
    if (isImplicit(type) || (paths.every(isTest) && new Set(paths.map(folderOf)).size > 1)) return undefined;
    const [own, wanted] = [await this.#methodSetOf(type), await this.#methodSetOf(contract)];
    let confidence: Confidence = "resolved";
    for (const [name, each] of wanted.methods) {
      const method = own.methods.get(name);
      const fit = method ? await this.#compare(method, each) : undefined;
      if (!fit) return undefined;
      confidence = weaker(confidence, fit);
    }
    for (const embedded of wanted.outside.filter((each) => !own.outside.includes(each))) {
      const names = standardMethodsOf(embedded);
      const promoted = own.outside.map(standardMethodsOf);
      const has = (name: string): boolean =>
        own.methods.has(name) || promoted.some((each) => each?.includes(name));
      if (names?.every(has)) continue;
      if (names && !promoted.includes(undefined)) return undefined;
      confidence = "guessed";
    }
    return confidence;
  }

  async #compare(method: Entity, wanted: Entity): Promise<Confidence | undefined> {
    if (method === wanted) return "resolved";
    // Few Python programs declare enough types to be certain, so a match is only a guess.
    if (wanted.unit.file.language === "python") return acceptsCallsOf(method, wanted) ? "guessed" : undefined;
    const isVisible =
      /^\p{Lu}/u.test(lastName(wanted.name)) || folderOf(method.unit.path) === folderOf(wanted.unit.path);
    return isVisible ? this.#goTypes.compare(method, wanted) : undefined;
  }

  /** Collects a type's methods. In both languages, the nearest member of each name wins. */
  #methodSetOf(type: Entity): Promise<MethodSet> {
    return getOrCreate(this.#methodSets, type, async () => {
      const [members, outside] = [new Map<string, Entity>(), [] as string[]];
      for (const each of [type, ...(await this.types.ancestorsOf(type)).keys()]) {
        for (const member of await this.types.ownMembersOf(each))
          getOrCreate(members, lastName(member.name), () => member);
        if (each.unit.file.language !== "go") continue;
        const inside = Array.from((await this.types.parentsOf(each)).keys(), ({ name }) => name);
        const embedded = symbolsOf(each).flatMap((symbol) => symbol.extends ?? []);
        outside.push(...embedded.filter((name) => !inside.includes(lastName(name.replace(/^\*|\[.*/g, "")))));
      }
      return { methods: new Map([...members].filter(([, member]) => isMethod(member))), outside };
    });
  }

  /** Returns a method's type, and the types that embed or extend that type. */
  async #typesWith(method: Entity): Promise<Entity[]> {
    const owner = await this.types.ownerOf(method);
    return owner ? [owner, ...(await this.types.descendantsOf(owner)).keys()] : [];
  }

  /** Finds the interface methods with the same name and signature. */
  async #declarationsOf(method: Entity): Promise<Entity[]> {
    const found: Entity[] = [];
    for (const each of await this.#namesakesOf(method))
      if (this.#contractOf(each) && (await this.#compare(method, each))) found.push(each);
    return found;
  }

  #contractOf(method: Entity): Entity | undefined {
    const owner = method.unit.entities.get(symbolsOf(method)[0]?.parent ?? "");
    return owner && isImplicit(owner) ? owner : undefined;
  }

  #namesakesOf({ name, unit: { file } }: Entity): Promise<Entity[]> {
    return getOrCreate(this.#namesakes, `${file.language} ${lastName(name)}`, async () => {
      const namesakes = await this.types.named(name, () => true);
      return namesakes.filter((each) => each.unit.file.language === file.language && isMethod(each));
    });
  }
}

function hasImplicitInterfaces({ unit }: Entity): boolean {
  return unit.file.language === "go" || unit.file.language === "python";
}

function isImplicit(type: Entity): boolean {
  const { language } = type.unit.file;
  return symbolsOf(type).some((symbol) =>
    language === "go"
      ? symbol.kind === "interface"
      : language === "python" && symbol.extends?.some((name) => /^(\w+\.)?Protocol\b/.test(name)),
  );
}

/** Every callable has `__call__`, so a protocol of that alone describes a function. */
function isMethod(member: Entity): boolean {
  const symbol = symbolsOf(member)[0] as CodeSymbol;
  if (member.unit.file.language === "go") return symbol.kind === "method";
  return symbol.kind === "method" && isOverridable(symbol) && symbol.name !== "__call__";
}

function standardMethodsOf(embedded: string): string[] | undefined {
  return (
    STANDARD.get(embedded) ?? (embedded.startsWith("io.") ? embedded.match(IO_METHODS) : null) ?? undefined
  );
}

/** A Python method must have all the protocol's parameter names, unless it takes `*args`. */
function acceptsCallsOf(method: Entity, wanted: Entity): boolean {
  const namesOf = (entity: Entity): string[] =>
    (partsOf(symbolsOf(entity)[0] as CodeSymbol).parameters ?? []).map(
      (each) => each.split(/[ :=]/, 1)[0] ?? "",
    );
  const [own, names] = [namesOf(method), namesOf(wanted)];
  if (own.some((name) => /^\*\w/.test(name))) return true;
  return names.includes("/") ? own.length >= names.indexOf("/") : names.every((name) => own.includes(name));
}
