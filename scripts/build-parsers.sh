#!/bin/sh
# Makes the committed parser.wasm.gz of each language that is named, or of all. These grammars' packages
# either ship no WebAssembly, or would add hundreds of megabytes of C sources to `npm ci`.
# It needs npm, cargo, the tree-sitter command (0.26) and on Debian 12: apt-get install clang lld wasi-libc
set -eu

languages=$(cd "$(dirname "$0")/../src/outline/languages" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

from_npm() {
  tar xzf "$(npm pack --silent "$1")" --strip-components=1
}

from_cargo() {
  cargo init --quiet --lib --vcs none --name sources crate
  (cd crate && cargo add --quiet "$1@=$2" && cargo vendor --quiet >/dev/null)
  mv "crate/vendor/$1/src" "crate/vendor/$1/grammar.js" .
}

compile() {
  # A large lexer asks not to be optimised, and V8 then takes many seconds over its code in every process.
  sed -i '/^#pragma clang optimize off/d' src/parser.c
  # Clang 14 makes relocatable code only for this target. The runtime supplies the C library.
  clang --target=wasm32-unknown-emscripten -isystem /usr/include/wasm32-wasi -Isrc \
    -Os -D__wasi__ -DNDEBUG -fPIC -fvisibility=hidden -c src/scanner.c src/parser.c
  wasm-ld --shared --experimental-pic --allow-undefined --strip-debug --export="tree_sitter_$name" \
    -o "tree-sitter-$name.wasm" parser.o scanner.o
}

[ $# -gt 0 ] || set -- dart gdscript groovy haskell hcl julia objc ocaml perl powershell r solidity swift zig
for name; do
  mkdir "$scratch/$name"
  cd "$scratch/$name"
  case $name in
    dart) from_cargo tree-sitter-dart 0.3.0; compile ;;
    gdscript) from_npm tree-sitter-gdscript@6.1.0; compile ;;
    groovy)
      from_cargo dekobon-tree-sitter-groovy 0.3.0
      patch --quiet -p1 <"$languages/groovy/grammar.patch"
      tree-sitter generate --abi 14
      compile
      ;;
    haskell) from_npm tree-sitter-haskell@0.23.1 ;;
    hcl) from_npm @tree-sitter-grammars/tree-sitter-hcl@1.2.0; cp LICENSE "$languages/hcl/" ;;
    julia) from_npm tree-sitter-julia@0.23.1 ;;
    objc) from_npm tree-sitter-objc@3.0.2 ;;
    ocaml)
      from_npm tree-sitter-ocaml@0.24.2
      gzip -9 --no-name <tree-sitter-ocaml_interface.wasm >"$languages/ocaml/interface.wasm.gz"
      ;;
    perl) from_npm tree-sitter-perl@2.0.0; compile ;;
    powershell) from_npm tree-sitter-powershell@0.26.4; compile ;;
    r) from_npm @davisvaughan/tree-sitter-r@1.3.0 ;;
    solidity) from_npm tree-sitter-solidity@1.2.13 ;;
    swift)
      from_npm tree-sitter-swift@0.7.1
      # The scanner asks for no memory to hold its state, and takes a long for 64 bits.
      sed -i 's/calloc(0, /calloc(1, /; s/1UL <</1ULL <</' src/scanner.c
      compile
      ;;
    zig) from_npm @tree-sitter-grammars/tree-sitter-zig@1.1.2 ;;
    *) echo "There is no recipe for $name." >&2; exit 1 ;;
  esac
  gzip -9 --no-name <"tree-sitter-$name.wasm" >"$languages/$name/parser.wasm.gz"
done
