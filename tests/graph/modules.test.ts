import { expect, test } from "vitest";
import { answersOf, link } from "./helpers.js";

/** For each language a small repository, whose first file's imports and mentions are given. */
const CASES = {
  Dart: {
    files: {
      "app/lib/main.dart": `import 'package:shop/shop.dart';
import 'package:flutter/material.dart';
import 'tax.dart' as tax;
import 'gone.dart';
void main() { final cart = Cart(); cart.add(); tax.rate(); hidden(); }`,
      "app/lib/tax.dart": "int rate() => 1;",
      "shop/pubspec.yaml": "name: shop\n",
      "shop/lib/shop.dart": "export 'src/cart.dart';",
      "shop/lib/src/cart.dart": "class Cart extends Bag {}\nclass Bag { void add() {} }",
    },
    imports: ["shop/lib/shop.dart", "outside", "app/lib/tax.dart", "broken"],
    mentions: [
      "call shop/lib/src/cart.dart#Cart",
      "call shop/lib/src/cart.dart#Bag.add",
      "call app/lib/tax.dart#rate",
    ],
  },
  "a Dart part": {
    files: {
      "lines.dart": "part of 'cart.dart';\nint sum() => _tax() + rate() + round();",
      "cart.dart": "import 'tax.dart';\npart 'lines.dart';\npart 'round.dart';\nint _tax() => 1;",
      "round.dart": "part of 'cart.dart';\nint round() => 1;",
      "tax.dart": "int rate() => 1;",
    },
    imports: ["cart.dart"],
    mentions: ["call cart.dart#_tax", "call tax.dart#rate", "call round.dart#round"],
  },
  Terraform: {
    files: {
      "main.tf": `module "net" {
  source = "./net"
  cidr   = var.cidr
}
module "dns" { source = "acme/dns/aws" }
resource "aws_instance" "web" {
  subnet = module.net.subnet
  ami    = "\${data.aws_ami.base.id}-\${local.suffix}"
  peer   = aws_instance.db[0].id
}`,
      "more.tf":
        'variable "cidr" {}\ndata "aws_ami" "base" {}\nlocals { suffix = 1 }\nresource "aws_instance" "db" {}',
      "net/net.tf": 'variable "cidr" {}\noutput "subnet" { value = 1 }',
    },
    imports: ["net/net.tf", "outside"],
    mentions: [
      "use net/net.tf#var.cidr",
      "use more.tf#var.cidr",
      "use main.tf#module.net",
      "use net/net.tf#output.subnet",
      "type more.tf#data.aws_ami.base",
      "use more.tf#local.suffix",
      "type more.tf#aws_instance.db",
    ],
  },
  "Objective-C": {
    files: {
      "main.m":
        '#import "Cart.h"\nint main() {\n  Cart *cart = make();\n  [cart add:1 note:nil];\n  return cart.total;\n}',
      "Cart.h":
        "@interface Cart : NSObject\n@property int total;\n- (void)add:(int)n note:(id)note;\n- (id)note;\n@end",
    },
    imports: ["Cart.h"],
    mentions: ["type Cart.h#Cart", "call Cart.h#Cart.add", "use Cart.h#Cart.total"],
  },
  Zig: {
    files: {
      "src/main.zig": `const std = @import("std");
const shop = @import("shop.zig");
const Cart = shop.Cart;
fn run(cart: *Cart) void { cart.add(); }`,
      "src/shop.zig": 'pub const Cart = @import("cart.zig").Cart;',
      "src/cart.zig": "pub const Cart = struct { pub fn add(self: *Cart) void { _ = self; } };",
    },
    imports: ["outside", "src/shop.zig"],
    mentions: ["type src/cart.zig#Cart", "type src/cart.zig#Cart", "call src/cart.zig#Cart.add"],
  },
  Haskell: {
    files: {
      "app/Main.hs": `import Shop
import qualified Shop.Tax as T
import Data.List (sort)
main = T.rate (add Empty)
other add = sort (helper add)`,
      "src/Shop.hs": "module Shop (module Shop.Cart) where\nimport Shop.Cart",
      "src/Shop/Cart.hs": "module Shop.Cart (Cart(..), add) where\ndata Cart = Empty\nadd c = c\nhelper = 1",
      "src/Shop/Tax.hs": "module Shop.Tax where\nrate x = x",
    },
    imports: ["src/Shop.hs", "src/Shop/Tax.hs", "outside"],
    mentions: ["call src/Shop/Tax.hs#rate", "call src/Shop/Cart.hs#add", "use src/Shop/Cart.hs#Cart.Empty"],
  },
  PowerShell: {
    files: {
      "run.ps1":
        ". $PSScriptRoot\\lib\\cart.ps1\nImport-Module Pester\nAdd-Item -Get-Tax 1\nget-tax\n[Cart]::Make()",
      "lib/cart.ps1": "function Add-Item {\n}\nclass Cart {\n  static [void] Make() { return }\n}",
      "lib/tax.ps1": "function global:Get-Tax {\n}",
    },
    imports: ["lib/cart.ps1", "outside"],
    mentions: [
      "call lib/cart.ps1#Add-Item",
      "call lib/tax.ps1#Get-Tax",
      "type lib/cart.ps1#Cart",
      "call lib/cart.ps1#Cart.Make",
    ],
  },
  GDScript: {
    files: {
      "game/hero.gd": `extends Actor
const Bag = preload("res://bag.gd")
func _ready():
\twalk()
\tvar bag = Bag.new()
\tbag.add()
\tScore.reset()
`,
      "game/actor.gd": "class_name Actor\nextends Node\nfunc walk():\n\tpass\n",
      "game/bag.gd": "func add():\n\tpass\n",
      "game/score.gd": "func reset():\n\tpass\n",
      "game/project.godot": '[autoload]\nScore="*res://score.gd"\n',
    },
    imports: ["game/actor.gd", "game/bag.gd"],
    mentions: [
      "extends game/actor.gd#Actor",
      "call game/actor.gd#Actor.walk",
      "call game/bag.gd#add",
      "call game/score.gd#reset",
    ],
  },
  R: {
    files: {
      "analysis/run.R":
        'library(dplyr)\nsource("analysis/load.R")\nrows <- load.rows()\nf <- function(tax) tidy(tax)',
      "analysis/load.R": "load.rows <- function() 1",
      "R/tidy.R": "tidy <- function(x) x\ntax <- 1",
    },
    imports: ["outside", "analysis/load.R"],
    mentions: ["call analysis/load.R#load.rows", "call R/tidy.R#tidy"],
  },
  Groovy: {
    files: {
      "src/shop/Till.groovy":
        "package shop\nimport shop.tax.Rate\nclass Till {\n  def run(Cart cart) {\n    cart.add()\n    Rate.of(1)\n  }\n}",
      "src/shop/Cart.groovy": "package shop\nclass Cart {\n  def add() { 1 }\n}",
      "src/shop/tax/Rate.java":
        "package shop.tax;\npublic class Rate { public static int of(int n) { return n; } }",
    },
    imports: ["src/shop/tax/Rate.java"],
    mentions: [
      "type src/shop/Cart.groovy#Cart",
      "call src/shop/Cart.groovy#Cart.add",
      "type src/shop/tax/Rate.java#Rate",
      "call src/shop/tax/Rate.java#Rate.of",
    ],
  },
  Solidity: {
    files: {
      "src/Vault.sol": `import "./Base.sol";
import {IERC20} from "@openzeppelin/contracts/IERC20.sol";
contract Vault is Owned {
  function take() external onlyOwner { emit Taken(); }
}`,
      "src/Base.sol": 'import "./Owned.sol";',
      "src/Owned.sol": "contract Owned { event Taken(); modifier onlyOwner() { _; } }",
    },
    imports: ["src/Base.sol", "outside"],
    mentions: [
      "extends src/Owned.sol#Owned",
      "call src/Owned.sol#Owned.onlyOwner",
      "call src/Owned.sol#Owned.Taken",
    ],
  },
  OCaml: {
    files: {
      "bin/main.ml": "open Cart\nopen Printf\nlet run rate = add Empty (Tax.Vat.rate rate)",
      "lib/cart.ml": "type t = Empty\nlet add a b = b",
      "lib/cart.mli": "type t = Empty\nval add : t -> int -> int",
      "lib/tax.ml": "module Vat = struct let rate x = x end",
    },
    imports: ["lib/cart.ml", "outside"],
    mentions: [
      "call lib/cart.ml#add",
      "use lib/cart.ml#t.Empty",
      "use lib/tax.ml#Vat",
      "call lib/tax.ml#Vat.rate",
    ],
  },
  Julia: {
    files: {
      "test/runtests.jl":
        'using Test, Shop\ninclude("helper.jl")\nrun(cart::Cart) = Shop.add!(cart, cart.items)',
      "test/helper.jl": "",
      "src/Shop.jl": 'module Shop\ninclude("cart.jl")\nend',
      "src/cart.jl": "struct Cart\n  items\nend\nadd!(cart, item) = 1",
    },
    imports: ["outside", "src/Shop.jl", "test/helper.jl"],
    mentions: ["type src/cart.jl#Cart", "call src/cart.jl#add!", "use src/cart.jl#Cart.items"],
  },
  Perl: {
    files: {
      "bin/run.pl":
        "use strict;\nuse Shop::Cart;\nuse Shop::Tax qw(rate);\nuse JSON;\nmy $cart = Shop::Cart->new;\n$cart->add(rate());",
      "lib/Shop/Cart.pm": "package Shop::Cart;\nuse parent 'Shop::Bag';\nsub new { }\n1;",
      "lib/Shop/Bag.pm": "package Shop::Bag;\nsub add { }\n1;",
      "lib/Shop/Tax.pm": "package Shop::Tax;\nsub rate { }\n1;",
    },
    imports: ["lib/Shop/Cart.pm", "lib/Shop/Tax.pm", "outside"],
    mentions: [
      "use lib/Shop/Cart.pm#Shop.Cart",
      "call lib/Shop/Cart.pm#Shop.Cart.new",
      "use bin/run.pl#$cart",
      "call lib/Shop/Bag.pm#Shop.Bag.add",
      "call lib/Shop/Tax.pm#Shop.Tax.rate",
    ],
  },
};

test.each(Object.entries(CASES))(
  "links the imports and mentions of %s",
  async (_language, { files, imports, mentions }) => {
    const [user] = Object.keys(files);
    const linked = await link(files);
    expect(await linked.imports(user)).toEqual(imports);
    expect((await linked.mentions(user)).sort()).toEqual(mentions.toSorted());
  },
);

test.each(Object.entries(CASES))(
  "the links of %s follow a file that is emptied, and one that comes back",
  async (_language, { files }) => {
    const paths = Object.keys(files).sort();
    const whole = await link(files);
    for (const path of paths) {
      const edited = { ...files, [path]: "\n" };
      const [updated, fresh] = [await link(edited, whole.links), await link(edited)];
      expect(await answersOf(updated.graph, paths)).toEqual(await answersOf(fresh.graph, paths));
      const restored = await link(files, fresh.links);
      expect(await answersOf(restored.graph, paths)).toEqual(await answersOf(whole.graph, paths));
    }
  },
);

test("a test's shared name is visible in its own folder, and not in one whose name merely starts alike", async () => {
  const linked = await link({
    "test/helper.ps1": "function Reset {\n}",
    "test/unit/run.ps1": "Reset",
    "testbed/run.ps1": "Reset",
  });
  const resolved = async (path) => (await linked.graph.resolvedIn(path)).map(({ target }) => target.path);
  expect(await resolved("test/unit/run.ps1")).toEqual(["test/helper.ps1"]);
  expect(await resolved("testbed/run.ps1")).toEqual([]);
});
