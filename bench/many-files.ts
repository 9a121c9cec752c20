// Writes a tree of small, distinct source files that import each other: tsx bench/many-files.ts FOLDER COUNT.
// A smaller tree is the start of a larger one, so their costs can be compared.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { randomNumbers } from "./live/edits.js";

const FILES_PER_FOLDER = 40;
const FOLDERS_PER_AREA = 50;
const SEED = 1;
/** The words of the Go tree's questions, which the benchmark asks of this tree too. */
const QUESTIONS = readFileSync(new URL("questions/go.txt", import.meta.url), "utf8");
const WORDS = [...new Set(QUESTIONS.match(/\b[a-z]{4,}\b/g))];
const SYLLABLES = [..."bdfgklmnprstvz"].flatMap((consonant) =>
  [..."aeiou"].map((vowel) => consonant + vowel),
);

interface Definition {
  folder: string;
  name: string;
}

/** By extension, a file that defines one function and calls another. */
const TEMPLATES: [string, (own: Definition, used: Definition, doc: string) => string][] = [
  [
    "ts",
    ({ name }, used, doc) =>
      `import { ${used.name} } from "../../${used.folder}/${used.name}";\n\n/** ${doc} */\n` +
      `export function ${name}(count: number): number {\n  return count > 0 ? ${used.name}(count - 1) : 0;\n}\n`,
  ],
  [
    "py",
    ({ name }, used, doc) =>
      `from ${used.folder.replace("/", ".")}.${used.name} import ${used.name}\n\n\n` +
      `def ${name}(count):\n    """${doc}"""\n    return ${used.name}(count - 1) if count > 0 else 0\n`,
  ],
];

const random = randomNumbers(SEED);

/** As in real text, a few words are common and most are rare. */
function word(): string {
  const rank = Math.floor(100_000 ** (random(2 ** 20) / 2 ** 20));
  return WORDS[rank] ?? spell(rank);
}

function spell(number: number): string {
  const [rest, syllable] = [Math.floor(number / SYLLABLES.length), SYLLABLES[number % SYLLABLES.length]];
  return `${rest > 0 ? spell(rest) : ""}${syllable}`;
}

function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

const [root, count] = [process.argv[2], Number(process.argv[3])];
if (!root || !Number.isInteger(count)) throw new Error("Give a folder and a number of files.");
const written = TEMPLATES.map((): Definition[] => []);
for (let file = 0; file < count; file++) {
  const folder = Math.floor(file / FILES_PER_FOLDER);
  const language = folder % TEMPLATES.length;
  const [[extension, template], earlier] = [TEMPLATES[language], written[language]] as [
    (typeof TEMPLATES)[number],
    Definition[],
  ];
  const own = {
    folder: `area${Math.floor(folder / FOLDERS_PER_AREA)}/part${folder % FOLDERS_PER_AREA}`,
    name: word() + capitalised(word()) + capitalised(spell(file)),
  };
  // Most files use a neighbour, and some use one from anywhere.
  const reach = random(10) === 0 ? earlier.length : Math.min(earlier.length, FILES_PER_FOLDER);
  const used = earlier.at(-1 - random(reach)) ?? own;
  const path = join(root, own.folder, `${own.name}.${extension}`);
  if (file % FILES_PER_FOLDER === 0) mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, template(own, used, `${capitalised(Array.from({ length: 8 }, word).join(" "))}.`));
  earlier.push(own);
}
