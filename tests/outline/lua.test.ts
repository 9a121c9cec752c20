import { expect, test } from "vitest";
import { outline, repeat } from "./helpers.js";

const SHOP = `
    local util = require "util"
    local M = { size = 1, first = function() end }
    local Line, later = {}, nil
    --- Adds an item.
    -- @param item any
    function M:add(item)
      local function inner() end
      if item and ready then return end
    end
    --[[ Drops
    one. ]]
    M.drop = function(item) return item end
    M.rates = {}
    function M.rates.tax() end
    function Line.new() end
    local function tidy(...) end
    local kept = function() end
    function later() end
    function shared() end
    COUNT = 0
    COUNT = 1
    M.tidy = tidy
    describe("x", function() function hidden() end end)
    return M`;

test("lists every form of definition, once", async () => {
  expect((await outline("a.lua", SHOP)).map).toEqual([
    "variable M: local M = { size = 1, first = function() end }",
    "  method M.first: first = function()",
    "variable Line: local Line, later = {}, nil",
    "variable later: local Line, later = {}, nil",
    "method M.add: function M:add(item)",
    "method M.drop: M.drop = function(item)",
    "property M.rates: M.rates = {}",
    "method M.rates.tax: function M.rates.tax()",
    "method Line.new: function Line.new()",
    "function tidy: local function tidy(...)",
    "function kept: local kept = function()",
    "function later: function later()",
    "function shared: function shared()",
    "variable COUNT: COUNT = 0",
    "property M.tidy: M.tidy = tidy",
  ]);
});

test("the returned table's keys and the globals are exported", async () => {
  const { exported, exports } = await outline("a.lua", SHOP);
  expect(exported).toEqual([
    "M",
    "M.first",
    "M.add",
    "M.drop",
    "M.rates",
    "M.rates.tax",
    "tidy",
    "shared",
    "COUNT",
    "M.tidy",
  ]);
  expect(exports.map(({ name, local }) => (local ? `${name}=${local}` : name))).toEqual([
    "size=M.size",
    "first=M.first",
    "add=M.add",
    "drop=M.drop",
    "rates=M.rates",
    "shared",
    "COUNT",
    "tidy",
    "default=M",
  ]);
});

test("a table can be written where it is returned", async () => {
  const { text, exported } = await outline(
    "a.lua",
    `
    local function a() end
    local function b() end
    return {
      open = a,
      close = function(x) b() end, [computed] = function() end,
    }`,
  );
  expect(text).toBe(
    "1| local function a() end\n2| local function b() end\n3| return {\n5|   close = function(x) end,\n6| }\n",
  );
  expect(exported).toEqual(["a", "return", "close"]);
  expect((await outline("a.lua", "local M = {}\nreturn setmetatable(M, {})")).exported).toEqual(["M"]);
});

test("reads docs and branches", async () => {
  const { symbol } = await outline("a.lua", SHOP);
  expect(symbol("M.add")).toMatchObject({ doc: "Adds an item.\n@param item any", complexity: 3 });
  expect(symbol("M.drop").doc).toBe("Drops\none.");
});

test("reads imports", async () => {
  const { imported } = await outline(
    "a.lua",
    `
    local a = require "x.a"
    local c = require("x.b").d
    local ok, e = pcall(require, "x.e")
    require("x.f").setup {}
    require(name)`,
  );
  expect(imported).toEqual(["x.a, * as a", "x.b, d as c", "x.e, * as e", "x.f"]);
});

test("mentions calls without brackets, but no local, key or label", async () => {
  const { mentions } = await outline(
    "a.lua",
    `
    local util = require "util"
    local function run(self, item)
      local cart = Cart:new()
      for _, part in each(item) do cart:add { size = part, [key] = true } goto done end
      ::done::
      util.log "sold"
      return self:name() .. suffix
    end`,
  );
  expect(mentions).toEqual([
    "use Cart",
    "call Cart.new",
    "call each",
    "call Cart.add",
    "use key",
    "use util",
    "call util.log",
    "call this.name",
    "use suffix",
  ]);
});

test("lists thousands of names in one declaration", async () => {
  const { symbols } = await outline("a.lua", `local ${repeat(2000, (n) => `a${n}, `)}z = 1`);
  expect(symbols).toHaveLength(2001);
});

// Wrong on purpose: a table that is an argument is not known to be a class.
test("misses the methods in a table that is passed to a call", async () => {
  expect((await outline("a.lua", "local A = class { f = function() end }")).names).toEqual(["A"]);
});
