import { expect, test } from "vitest";
import { outline } from "./helpers.js";

test("lists functions, and each top-level variable once", async () => {
  const { map, symbol, text } = await outline(
    "a.sh",
    `
    #!/bin/bash
    # The root.
    ROOT=/srv
    if [ -n "$1" ]; then ROOT=$1; fi
    export MODE=live LEVEL
    readonly LIST=(aaaaaaaaaaaaaaaaaaaa bbbbbbbbbbbbbbbbbbbb cccccccccccccccccccc)
    LANG=C sort file
    for f in *; do last=$f; done
    # Builds.
    # shellcheck disable=SC2086
    build-all() { local x=1; inner() { :; }; a && b; }
    function log::info { case $1 in a) ;; b) ;; esac; }`,
  );
  expect(map).toEqual([
    "variable ROOT: ROOT=/srv",
    "variable MODE: export MODE=live LEVEL",
    "variable LEVEL: export MODE=live LEVEL",
    "variable LIST: readonly LIST=…",
    "function build-all: build-all()",
    "function log::info: function log::info",
  ]);
  expect(symbol("ROOT").doc).toBe("The root.");
  expect(symbol("build-all")).toMatchObject({ doc: "Builds.", complexity: 2, exported: true });
  expect(text).toContain("11| build-all() { … }\n12| function log::info { … }\n");
});

test("reads imports", async () => {
  const { imported } = await outline(
    ".bashrc",
    `
    source lib/a.sh now
    . "$(dirname "$0")/../b.sh"
    . "\${BASH_SOURCE%/*}"/c.sh
    source "$ROOT/d.sh"
    source <(completions)`,
  );
  expect(imported).toEqual(["lib/a.sh, *", "../b.sh, *", "./c.sh, *", "$ROOT/d.sh, *"]);
});

test("mentions commands and global variables, but no argument or local", async () => {
  const { mentions } = await outline(
    "a.sh",
    `
    run() {
      local name=plain
      log::info deploy "$name-x \${MODE:-test} $(git-head short)" > out
      for file in one two; do ./tool "$file"; done
      trap clean_up EXIT
      cat <<END
    text $ROOT
    END
    }`,
  );
  expect(mentions).toEqual([
    "call log::info",
    "use MODE",
    "call git-head",
    "call trap",
    "call clean_up",
    "call cat",
  ]);
});

test.each([
  'if [ \\( "$a" = b -a -n "$c" \\) -o -z "$d" ]; then :; fi',
  "for file do :; done",
  `echo "\${name:$i:1}"`,
  `eval "(( \\\${#\${array}[@]} > 0 ))"`,
])("parses %s", async (code) => {
  const { problem, names } = await outline("a.sh", `${code}\nafter() { :; }\n`);
  expect([problem, names]).toEqual([undefined, ["after"]]);
});

test("assignments on a line of their own are not part of the next command", async () => {
  const { map } = await outline("a.sh", 'a=1 b="x y"\necho hi\n');
  expect(map).toEqual(["variable a: a=1", 'variable b: b="x y"']);
});

// Wrong on purpose: the parser rejects this valid line.
test("marks a redirected assignment as partial", async () => {
  const { problem } = await outline("a.sh", 'n=$(($1 + 0)) 2>/dev/null && test "$n" = "$1"\n');
  expect(problem).toBe("syntax error at line 1");
});
