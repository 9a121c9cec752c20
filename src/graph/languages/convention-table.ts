import { lowerFirst, pascalCase } from "../../core/naming.js";
import type { SymbolKind } from "../../core/outline.js";
import type { Resolver } from "../linker.js";
import type { Entity } from "../unit.js";
import { firstSymbolOf } from "./namespaces.js";

/** A member that a compiler or a framework generates from a member with another name. */
export interface Convention {
  /** Matches the name as it is used. The first group, or else the whole match, is the stem. */
  used: RegExp;
  /**
   * Returns the names under which the member may be declared. The first that exists is
   * resolved, and the others are guessed.
   */
  declared(stem: string): string[];
  kinds: readonly SymbolKind[];
  /** Tests whether the convention applies to a declaration, if the name alone is not enough evidence. */
  isGenerated?(declared: Entity, resolver: Resolver): boolean;
  /** Whether the convention takes precedence over another language's field with the used name. */
  hidesField?: boolean;
  /** Matches the call that must precede the member in a chain. */
  after?: RegExp;
  /** Matches the library or conventional calls that may come between the class and the member. */
  through?: RegExp;
}

export const MVVM_ATTRIBUTE = /[[ ](?:RelayCommand|ObservableProperty)\b/;
const LOMBOK = ["Data", "Getter", "Setter", "Value", "With"];
const ANY = /^.+/;
const ELOQUENT_QUERY =
  /^(?:(?:new)?[qQ]uery|(?:or)?[wW]here\w*|with\w*|orderBy\w*|select|latest|oldest|has|limit|take|skip|when|find(?:OrFail)?|first(?:Or\w+)?|create|sole)$/;
const ACTIVE_RECORD_QUERY =
  /^(?:all|where|not|order|limit|joins|includes|preload|unscoped|distinct|(?:find|find_by|find_or_\w+|first|last|create|build)!?)$/;

/** Lombok's accessors, and those of a Kotlin property. */
const ACCESSOR: Convention = {
  used: /^(?:get|set|is|with)(\p{Lu}.*)/u,
  declared: (stem) => [lowerFirst(stem), `is${stem}`],
  kinds: ["property", "variable"],
  isGenerated: (field, resolver) => field.unit.file.language === "kotlin" || usesLombok(field, resolver),
};

/** The conventions, by the language of the code that uses them. */
export const CONVENTIONS: Readonly<Record<string, readonly Convention[]>> = {
  java: [ACCESSOR],
  kotlin: [
    // A Java getter and setter as a property.
    {
      used: /^\p{Ll}.*/u,
      declared: (name) => [`get${pascalCase(name)}`, `set${pascalCase(name)}`],
      kinds: ["method"],
      isGenerated: ({ unit }) => unit.file.language === "java",
      hidesField: true,
    },
    { ...ACCESSOR, isGenerated: usesLombok },
  ],
  // The members that the MVVM Toolkit generates for `[RelayCommand]` and `[ObservableProperty]`.
  csharp: [
    {
      used: /^(.+)Command$/,
      declared: (stem) => [stem, `${stem}Async`, `On${stem}`],
      kinds: ["method"],
      isGenerated: hasMvvmAttribute,
    },
    {
      used: /^\p{Lu}.*/u,
      declared: (name) => [`_${lowerFirst(name)}`, lowerFirst(name)],
      kinds: ["property"],
      isGenerated: hasMvvmAttribute,
    },
  ],
  php: [
    // Eloquent's scopes, its accessors and mutators, and the model that a query finds.
    {
      used: ANY,
      declared: (name) => [`scope${pascalCase(name)}`],
      kinds: ["method"],
      through: ELOQUENT_QUERY,
    },
    {
      used: /^[a-z\d_]+$/,
      declared: (name) => [
        `get${pascalCase(name)}Attribute`,
        `set${pascalCase(name)}Attribute`,
        lowerFirst(pascalCase(name)),
      ],
      kinds: ["method"],
    },
    {
      used: ANY,
      declared: (name) => [name],
      kinds: ["method", "property"],
      after: /^(?:find|first|create|sole)/,
      through: ELOQUENT_QUERY,
    },
  ],
  ruby: [
    { used: /^new$/, declared: () => ["initialize"], kinds: ["method"] },
    { used: /^\w+$/, declared: (name) => [`${name}=`], kinds: ["method"] },
    // The methods that Active Record adds for an association, and the model of a query.
    { used: /^(?:build|create|reload)_(\w+)/, declared: (stem) => [stem], kinds: ["property"] },
    {
      used: ANY,
      declared: (name) => [name],
      kinds: ["method", "property"],
      after: ACTIVE_RECORD_QUERY,
      through: ACTIVE_RECORD_QUERY,
    },
  ],
  // The method that Django adds for a field with choices.
  python: [{ used: /^get_(\w+)_display$/, declared: (stem) => [stem], kinds: ["property"] }],
};

/**
 * Lombok's `@Builder` generates a method for each field, which is called
 * somewhere after one of these methods.
 */
export const BUILDERS: Readonly<Record<string, RegExp>> = { java: /^(?:builder|toBuilder)$/ };

function usesLombok({ unit }: Entity, { names }: Resolver): boolean {
  for (const name of LOMBOK) names.add(name);
  const imports = [...unit.wildcards, ...LOMBOK.flatMap((name) => unit.aliases.get(name)?.[0]?.from ?? [])];
  return imports.some(({ source }) => source === "lombok");
}

function hasMvvmAttribute(member: Entity): boolean {
  return MVVM_ATTRIBUTE.test(firstSymbolOf(member).signature);
}
