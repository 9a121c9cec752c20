#!/bin/sh
# Rebuilds parser.wasm.gz, since the grammar's package ships C sources and no WebAssembly.
# On Debian 12 it needs: apt-get install clang lld wasi-libc
set -eu

VERSION=0.7.1
here=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

tar xzf "$(npm pack --silent "tree-sitter-swift@$VERSION")"
# The scanner asks for no memory to hold its state, and takes a long for 64 bits.
sed -i 's/calloc(0, /calloc(1, /; s/1UL <</1ULL <</' package/src/scanner.c
# Clang 14 makes relocatable code only for this target. The runtime supplies the C library.
clang --target=wasm32-unknown-emscripten -isystem /usr/include/wasm32-wasi -Ipackage/src \
  -Os -DNDEBUG -fPIC -fvisibility=hidden -c package/src/scanner.c package/src/parser.c
wasm-ld --shared --experimental-pic --allow-undefined --strip-debug --export=tree_sitter_swift \
  -o parser.wasm parser.o scanner.o
gzip -9 --no-name <parser.wasm >"$here/parser.wasm.gz"
