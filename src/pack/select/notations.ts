/** No tool prints a longer name, and the limit bounds the cost of the patterns below. */
const MAX_LENGTH = 1000;

type Rewrite = readonly [pattern: RegExp, replacement: string];

/** These rewrites need the brackets that `withoutBrackets` removes. */
const WITH_BRACKETS: readonly Rewrite[] = [
  // Stack frames and backtraces, and .NET's documentation ids.
  [/^((at|async|new|block( \(\d+ levels\))? in) )+|^[MTPFE]:(?=\w+\.)/, ""],
  [/^[`'"&]+|[`'"]+$/g, ""],
  // Objective-C: -[Cart add:with:]
  [/^[-+]\[(\w+)(?:\(\w*\))? (\w+)[\w:]*\]$/, "$1.$2"],
  // Rust: <T as Trait>::f and <impl Trait for T>::f
  [/^<&?(?:mut |dyn )?(.+) as .+>::/, "$1::"],
  [/<impl (?:.+ for )?&?(?:\w+::)*(.+)>::/, "$1::"],
  // Go: (*T).M and pkg.(T[K]).M
  [/(^|\.)\(\*?([^()]+)\)(?=\.)/, "$1$2"],
  // The constructors of the JVM and .NET, and the classes that C# makes of async methods and lambdas.
  [/\.(<(cl)?init>|[.#]c?ctor)(?=\(|$)/, ""],
  [/[.+](?:<>c\w*\.)?<(\w+)>[a-z]__.*/, ".$1"],
  // Python's local functions are known only by the function around them.
  [/\.<locals>.*/, ""],
  // C++ puts the result's type before the name, and qualifiers after it.
  [/\) ?(const|noexcept|override)\b.*/, ")"],
  [/^[^(<]* [*&]*(?=[\w:~]+\(.*\)$)/, ""],
];

const WITHOUT_BRACKETS: readonly Rewrite[] = [
  // Arities, and what compilers append: Rust's hashes and closures, Go's closures, and the JVM's synthetic names.
  [/\/\d+$|`+\d+|::h[\da-f]{16}$|::\{\{?closure.*|(\.(func|gowrap)\d+)(\.\d+)*$|-fm$|::class$/g, ""],
  [/\.lambda\$(\w+)\$\d+$/, ".$1"],
  [/(?<=\w)(\$(\d+|default|suspendImpl|Companion))+(?=\.|$)|(?<=\w)\$(?=\.|$)|\$\$\w+\$\$\w+/g, ""],
  // A subtest of Go.
  [/^(Test\w+)\/.*/, "$1"],
  [/\.prototype(?=\.)/, ""],
  [/(?<=[\w)])(::\$?|->\$?|[:#\\/@+$])(?=[\w~$])/g, "."],
  [/^(\\|::|#(?=\w)|((crate|self|super|this|\$this|Elixir|Object)\.)+)/, ""],
];

function rewritten(text: string, rewrites: readonly Rewrite[]): string {
  return rewrites.reduce((each, [pattern, replacement]) => each.replace(pattern, replacement), text);
}

/** Strips parameters, type arguments and test case labels. */
function withoutBrackets(text: string): string {
  let [kept, depth] = ["", 0];
  for (const piece of text.replaceAll("::<", "<").split(/(->|[<>()[\]])/)) {
    if (/^[<([]$/.test(piece)) depth++;
    else if (/^[>)\]]$/.test(piece)) depth--;
    else if (depth === 0) kept += piece;
  }
  return kept.trim();
}

/**
 * Returns the dotted names that a target may mean, most literal first. Compilers, test runners, profilers and
 * stack traces each have a notation: `(*Cart).Add`, `Cart#add`, `Shop\Cart::add` and `Cart<T>.add(int)` all
 * become dotted names such as `Cart.add`.
 */
export function namesIn(target: string): string[] {
  if (target.length > MAX_LENGTH) return [target];
  const bare = withoutBrackets(rewritten(target.trim(), WITH_BRACKETS));
  const dotted = rewritten(bare, WITHOUT_BRACKETS);
  const names = [
    target,
    bare,
    dotted,
    // Kotlin compiles a file's functions into a class that is named after it.
    dotted.replace(/Kt(?=\.\w+$)|\.Companion(?=\.)/, ""),
    dotted.replace(/\.new$/, ".initialize"),
    // A trait's default method is defined in the trait.
    ...(/^<.+ as .+>::/.test(target) ? namesIn(target.replace(/^<.+ as (.+)>::/, "$1::")) : []),
  ];
  return [...new Set(names)].filter((name) => name !== "");
}
