import type { CodeSymbol } from "../../../core/outline.js";

/** A class, table or schema that may be a model. */
export interface Declaration {
  symbol: CodeSymbol;
  text: string;
  properties: CodeSymbol[];
}

/** A column, or with `target` a reference to what may be another model. */
export interface Field {
  name: string;
  target?: string;
  isList?: boolean;
}

/** How one family of libraries declares its models. */
export interface ModelStyle {
  paths: RegExp;
  /** A file with models contains one of these strings. */
  markers?: readonly string[];
  isModel(declaration: Declaration): boolean;
  fieldsOf(declaration: Declaration): Field[];
}

/** The pattern captures `name` and optionally `target`. */
function fieldsIn(text: string, pattern: RegExp): Field[] {
  return Array.from(text.matchAll(pattern), ({ 0: all, groups = {} }) => ({
    name: groups.name ?? "",
    target: groups.target,
    isList: /Many|\b[lL]ist\[/.test(all),
  }));
}

export function propertiesOf({ properties }: Declaration): Field[] {
  return properties
    .filter(({ signature }) => !/\b(static|const)\b/.test(signature))
    .map(({ name, type = "" }) => ({
      name,
      target: /(\w+)\W{0,4}$/.exec(type.slice(-100))?.[1],
      isList: /\[\]|<|^\[/.test(type),
    }));
}

const DJANGO_FIELD =
  /^ {1,8}(?<name>\w+)(?:: [^=\n]{1,100})? = models\.(?:(?:ForeignKey|OneToOneField|ManyToManyField)\(\s{0,40}(?:to=)?["']?(?:\w+\.)?(?<target>\w+)|\w+Field)/gm;
const ALCHEMY_COLUMN = /^ {1,8}(?<name>\w+)(?:: [^=\n]{1,100})? = (?:\w+\.)?(?:mapped_column|Column)\(/gm;
const ALCHEMY_RELATION =
  /^ {1,8}(?<name>\w+)(?:: \w+\[(?:[\w[]{0,20}\[)?["']?(?<target>\w+)[^=\n]{0,60})? = (?:\w+\.)?[rR]elationship\(/gm;
const ALCHEMY_NAMED = /^ {1,8}(?<name>\w+) = (?:\w+\.)?relationship\(\s{0,40}["'](?<target>\w+)/gm;
/** SQLModel marks a table among the class's bases. Elsewhere, `table=True` may be the end of `immutable=True`. */
const SQLMODEL_TABLE = /^ {0,8}class \w+\([^:]{0,300}\btable=True/m;
const ELOQUENT_RELATION =
  /function (?<name>\w+)\(\)[^;]{0,200}?\$this->(?:belongsTo|has|morph)\w*\(\s{0,40}(?<target>\w+)::class/g;

const PRISMA: ModelStyle = {
  paths: /\.prisma$/,
  isModel: ({ symbol }) => symbol.kind === "class",
  fieldsOf: propertiesOf,
};

export const SQL: ModelStyle = {
  paths: /\.sql$/,
  isModel: ({ symbol }) => symbol.kind === "class" && /\btable\b/i.test(symbol.signature),
  fieldsOf: ({ text, properties }) => [
    ...properties.map(({ name }) => ({ name })),
    ...fieldsIn(text, /\breferences\s{1,20}(?:["`\w]{1,40}\.)?["`[]?(?<target>\w+)/gi),
  ],
};

export const ACTIVE_RECORD: ModelStyle = {
  paths: /(^|\/)models\/.*\.rb$/,
  isModel: ({ text }) =>
    /^[^\n]*< (ApplicationRecord|ActiveRecord::Base)\b/m.test(text) && !text.includes("abstract_class"),
  fieldsOf: ({ text }) =>
    fieldsIn(
      text,
      /^ {1,8}belongs_to :(?<name>\w+)(?:,[^:]{0,60}class_name: ["'](?:\w*::)*(?<target>\w+))?/gm,
    ).map(({ name, target }) => ({ name, target: target ?? name })),
};

export const ELOQUENT: ModelStyle = {
  paths: /\.php$/,
  markers: ["Eloquent", "extends Model", "extends Authenticatable"],
  isModel: ({ symbol }) =>
    symbol.extends?.some((name) => /(^|\\)(Model|Authenticatable|(Morph)?Pivot)$/.test(name)) ?? false,
  fieldsOf: ({ text }) => [
    ...fieldsIn(text, ELOQUENT_RELATION),
    ...fieldsIn(/\$fillable = \[[^\]]*/.exec(text)?.[0] ?? "", /["'](?<name>\w+)/g),
    ...fieldsIn(text, /@property +(?!Collection)\S+ +\$(?<name>\w+)/g),
  ],
};

export const MODEL_STYLES: readonly ModelStyle[] = [
  PRISMA,
  ACTIVE_RECORD,
  ELOQUENT,
  {
    paths: /\.py$/,
    markers: ["django.db"],
    isModel: ({ text, symbol }) =>
      symbol.kind === "class" && text.search(DJANGO_FIELD) >= 0 && !text.includes("abstract = True"),
    fieldsOf: ({ text }) => fieldsIn(text, DJANGO_FIELD),
  },
  {
    paths: /\.py$/,
    markers: ["__tablename__", "db.Model", "table=True"],
    isModel: ({ text, symbol }) =>
      symbol.kind === "class" && (/__tablename__ = |\(db\.Model\)/.test(text) || SQLMODEL_TABLE.test(text)),
    fieldsOf: (declaration) => {
      const { text } = declaration;
      const columns = SQLMODEL_TABLE.test(text) ? propertiesOf(declaration) : fieldsIn(text, ALCHEMY_COLUMN);
      return [...fieldsIn(text, ALCHEMY_NAMED), ...fieldsIn(text, ALCHEMY_RELATION), ...columns];
    },
  },
  // JPA, Room, TypeORM and Doctrine.
  {
    paths: /\.(java|kt|ts|php)$/,
    markers: ["@Entity", "ORM\\Entity"],
    isModel: ({ text, symbol }) =>
      symbol.kind === "class" && /^[ *]{0,8}(@|@ORM\\|#\[ORM\\)Entity\b/m.test(text),
    fieldsOf: propertiesOf,
  },
  {
    paths: /\.go$/,
    markers: ["gorm:", "gorm.Model"],
    isModel: ({ text, properties }) => properties.length > 0 && /gorm(:"|\.Model)/.test(text),
    fieldsOf: propertiesOf,
  },
  {
    paths: /\.[jt]s$/,
    markers: ["drizzle-orm"],
    isModel: ({ text }) => /= (pg|mysql|sqlite)Table\(/.test(text),
    fieldsOf: ({ text }) => [
      ...fieldsIn(text, /^ {2,4}(?<name>\w+): \w+\(/gm),
      ...fieldsIn(text, /references\(\(\)(?:: \w+)? => (?<target>\w+)\./g),
    ],
  },
];
