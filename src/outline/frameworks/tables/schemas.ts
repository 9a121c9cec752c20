import { qualifiedName } from "../../../core/outline.js";
import { modelKey, tableKey } from "../../table-keys.js";
import { handlerOf } from "../handlers.js";
import { plural, underscore } from "../inflections.js";
import { handleBy, type KeyReader, sends } from "../key-readers.js";
import { ANY, type CallReader, type Frameworks, JVM, SCRIPT, type TextRule } from "../rule.js";

const table =
  (...selectors: (string | number)[]): KeyReader =>
  (call, file) => {
    const name = /^[\w.]+/.exec(file.values.word(call.arg(...selectors)) ?? "")?.[0];
    return name === undefined ? [] : [tableKey(name)];
  };

/** A migration's block, or the variable that holds a table. */
const definesTable: CallReader = (call, file) => {
  for (const key of table(0)(call, file)) {
    const block = call.block ? handlerOf({ file, call, label: `table ${key}` }, undefined) : [];
    file.handle("table", key, call, [...block, ...file.namesAround(call.start).slice(0, 1)]);
  }
};

/**
 * Finds a table's name in a query. An SQL verb in the same letter case must come shortly
 * before, which is rare in prose.
 */
const tableInQuery: TextRule = {
  text: /\b(from|join|into|update|FROM|JOIN|INTO|UPDATE)\s{1,40}\\?["`]?((?:\w{1,40}\.)?\w+)(?![\w(])/g,
  match: ({ 0: whole, 1: keyword = "", 2: name = "", index }, file) => {
    const gap = file.gapAt(index);
    if (!gap || gap.start === index) return;
    const isUpper = keyword < "a";
    // In lower case, a one-line string must contain the verb itself, or continue a string that does.
    const own = file.text.slice(Math.max(gap.start, index - 200), index + whole.length);
    if (!isUpper && !/\n|^\W*(?:select|insert|delete|update|from|(?:\w+ )?join)\s/.test(own)) return;
    const around = file.text.slice(Math.max(0, index - 1500), index + whole.length + 40);
    const verb = isUpper
      ? /\b(?:SELECT|INSERT|DELETE|SET|JOIN)\b/
      : /["'`(\n]\s{0,40}(?:select\s|insert into|delete from|update \S+\s+set\b)/;
    if (verb.test(around)) file.send("table", tableKey(name), { start: index + whole.length - 1 });
  },
};

export const SCHEMAS: Frameworks = {
  "SQL in strings": {
    languages: ANY,
    needs:
      /\b(?:SELECT|INSERT|DELETE|UPDATE)\s|["'`]\s{0,40}(?:select\s|insert into|delete from|update \S+\s+set\b)/,
    rules: [tableInQuery],
  },
  Prisma: {
    languages: SCRIPT,
    rules: [
      {
        calls:
          "find(?:Many|First|Unique)(?:OrThrow)?|(?:create|update|delete)(?:Many)?(?:AndReturn)?|upsert|count|aggregate|groupBy",
        on: /(?:prisma\w*|client|db|tx|trx|transaction)\.\w+$/i,
        read: ({ receiver }, file) => receiver && file.send("table", modelKey(receiver.name), receiver),
      },
    ],
  },
  "Drizzle, Knex, Kysely, Supabase": {
    languages: SCRIPT,
    rules: [
      { calls: "(?:pg|mysql|sqlite|create)Table", read: definesTable },
      {
        calls: "knex|db|trx|(?:select|delete)From|insertInto|updateTable|(?:left|inner)Join",
        read: sends("table", table(0)),
      },
      { calls: "from|table|into|join", on: /knex|db|trx|supabase/i, read: sends("table", table(0)) },
    ],
  },
  "Laravel's schema and query builder": {
    languages: ["php"],
    rules: [
      { calls: "create", on: /^Schema\b/, read: definesTable },
      { calls: "table", on: /^(?:DB|Schema)\b/, read: sends("table", table(0)) },
      {
        calls: "(?:left|right)?[jJ]oin|assertDatabase(?:Has|Missing|Count)",
        on: /./,
        read: sends("table", table(0)),
      },
      {
        text: /\$table = ['"](\w+)/g,
        match: ({ 1: name = "", index }, file) => file.send("table", tableKey(name), { start: index }),
      },
    ],
  },
  "Active Record": {
    languages: ["ruby"],
    rules: [
      { calls: "create_table", read: definesTable },
      {
        text: /^ *class (?:\w+::)*(\w+) < (?:ApplicationRecord|ActiveRecord::Base)/gm,
        match: ({ 1: name = "", index }, file) =>
          file.send("table", file.find(/\btable_name = ["':](\w+)/) ?? plural(underscore(name)), {
            start: index,
          }),
      },
    ],
  },
  "SQLAlchemy, Django's models": {
    languages: ["python"],
    rules: [
      {
        text: /\b(?:__tablename__|db_table) = ["'](\w+)/g,
        match: ({ 1: name = "", index }, file) => {
          const model = file.around(index).at(-1);
          if (model) file.handle("table", tableKey(name), { start: index }, [qualifiedName(model.symbol)]);
        },
      },
    ],
  },
  "JPA, Entity Framework, TypeORM": {
    languages: [...JVM, ...SCRIPT, "csharp"],
    rules: [
      {
        calls: "Table|Entity",
        isAnnotation: true,
        read: (call, file) => {
          const model = file.annotated(call);
          if (model) handleBy(file, "table", table("name", 0)(call, file), model);
        },
      },
    ],
  },
};
