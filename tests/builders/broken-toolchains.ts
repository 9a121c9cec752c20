// More projects that fail on purpose: those that need a framework, or that run under another program.

const vstest = (name: string) => `<Reference Include="$(MSBuildExtensionsPath)${name}.dll" />`;
/** The least that VSTest needs in place of xUnit's adapter, so that no package is needed. The report is VSTest's own. */
const adapter = `using System;
using System.Collections.Generic;
using System.Linq;
using Microsoft.VisualStudio.TestPlatform.ObjectModel;
using Microsoft.VisualStudio.TestPlatform.ObjectModel.Adapter;
using Microsoft.VisualStudio.TestPlatform.ObjectModel.Logging;

[FileExtension(".dll"), DefaultExecutorUri("executor://shop"), ExtensionUri("executor://shop")]
public class Adapter : ITestDiscoverer, ITestExecutor
{
    public void DiscoverTests(IEnumerable<string> s, IDiscoveryContext c, IMessageLogger l, ITestCaseDiscoverySink k) { }
    public void RunTests(IEnumerable<TestCase> tests, IRunContext context, IFrameworkHandle handle) { }
    public void Cancel() { }
    [System.Diagnostics.StackTraceHidden]
    public void RunTests(IEnumerable<string> sources, IRunContext context, IFrameworkHandle handle)
    {
        foreach (var test in new Action[] { Shop.CartTests.AddsPrices, Shop.CartTests.IsZeroWhenEmpty })
        {
            var result = new TestResult(new TestCase("Shop.CartTests." + test.Method.Name, new Uri("executor://shop"), sources.First()));
            var watch = System.Diagnostics.Stopwatch.StartNew();
            try { test(); }
            catch (Exception error) { (result.Outcome, result.ErrorMessage, result.ErrorStackTrace) = (TestOutcome.Failed, error.Message, error.StackTrace); }
            result.Duration = watch.Elapsed;
            handle.RecordResult(result);
        }
    }
}
`;
const framework = "<TargetFramework>net$(BundledNETCoreAppTargetFrameworkVersion)</TargetFramework>";
const failing = "function total(items) {\n  return items.length;\n}\ntotal();\n";

export const TOOLCHAINS = {
  vstest: {
    files: {
      "Tests/Shop.TestAdapter.csproj": `<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup>${framework}<IsTestProject>true</IsTestProject><GenerateRuntimeConfigurationFiles>true</GenerateRuntimeConfigurationFiles></PropertyGroup><ItemGroup>${["Microsoft.VisualStudio.TestPlatform.ObjectModel", "testhost"].map(vstest).join("")}</ItemGroup></Project>\n`,
      "Tests/Adapter.cs": adapter,
      "Tests/Cart.cs":
        "namespace Shop;\n\nclass Cart\n{\n    public static int Total(params int[] prices) => -prices[0];\n}\n",
      "Tests/CartTests.cs": `namespace Shop;

class CartTests
{
    public static void AddsPrices()
    {
        if (Cart.Total(2) != 2) throw new System.Exception("Values differ\\nExpected: 2\\nActual: -2");
    }

    public static void IsZeroWhenEmpty() => Cart.Total();
}
`,
      "Broken/Broken.csproj": `<Project Sdk="Microsoft.NET.Sdk">\n<PropertyGroup>${framework}</PropertyGroup>\n<Import Project="gone.props" />\n</Project>\n`,
      "Till/Till.csproj": `<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup>${framework}<OutputType>Exe</OutputType><UseAppHost>false</UseAppHost></PropertyGroup></Project>\n`,
      "Till/Till.cs": "class Till\n{\n    int Close() => coins;\n}\n",
    },
    commands: {
      "dotnet-test": ["dotnet test Tests --disable-build-servers"],
      "dotnet-test-terminal": ["dotnet test Tests --disable-build-servers --tl:on"],
      "msbuild-import": ["dotnet msbuild Broken -nodeReuse:false"],
      "msbuild-nodes": [
        "dotnet msbuild Till -restore -m:2 -v:normal -nodeReuse:false -p:UseSharedCompilation=false | tail -n 15 && false",
      ],
      "msbuild-terminal": ["dotnet build Till --disable-build-servers --tl:on"],
    },
  },
  rails: {
    files: {
      "config.ru": "",
      "config/boot.rb": "",
      "config/application.rb": `require "rails"
require "action_controller/railtie"
require "rails/test_unit/railtie"

module Shop
  class Application < Rails::Application
    config.load_defaults 6.1
    config.eager_load = false
    config.hosts.clear
    config.action_dispatch.show_exceptions = false
  end
end
`,
      "config/environment.rb": 'require_relative "application"\nRails.application.initialize!\n',
      "config/routes.rb": 'Rails.application.routes.draw { get "cart", to: "carts#show" }\n',
      "bin/rails":
        'require "pathname"\nAPP_PATH = File.expand_path("../config/application", __dir__)\nrequire "rails/commands"\n',
      "app/models/cart.rb": "class Cart\n  def self.total(prices)\n    -prices.sum\n  end\nend\n",
      "app/controllers/carts_controller.rb":
        "class CartsController < ActionController::Base\n  def show\n  end\nend\n",
      "app/views/carts/show.html.erb": "<h1>Cart</h1>\n<%= @cart.total %>\n",
      "test/cart_test.rb": `require_relative "../config/environment"
require "rails/test_help"

class CartTest < ActionDispatch::IntegrationTest
  test "adds prices" do
    assert_equal 2, Cart.total([2])
  end

  test "is zero without prices" do
    assert_equal 0, Cart.total(nil)
  end

  test "shows the cart" do
    get "/cart"
  end
end
`,
    },
    commands: {
      rails: ["ruby bin/rails test --seed 2", "script -qec 'ruby bin/rails test --seed 2' /dev/null"],
    },
  },
  "clang-cl": {
    files: {
      "native/till.h": "int total(int count);\n",
      "native/till.cpp": '#include "till.h"\n\nint close() {\n  return total(1, 2);\n}\n',
      "native/main.cpp": '#include "till.h"\n\nint main() {\n  return total(1);\n}\n',
    },
    commands: {
      "clang-cl": ["clang-cl /c native/till.cpp"],
      "lld-link": ["clang-cl /c /Z7 native/main.cpp && lld-link main.obj /entry:main /nodefaultlib"],
    },
  },
  runners: {
    files: {
      Procfile: "web: node web/cart.js\n",
      "package.json": '{ "name": "shop", "packageManager": "pnpm@9.15.9" }\n',
      "pnpm-workspace.yaml": "packages: [web]\n",
      "turbo.json": '{ "tasks": { "test": {} } }\n',
      "web/package.json": '{ "name": "@shop/web", "scripts": { "test": "node cart.js" } }\n',
      "web/cart.js": failing,
      "api/till.py": "def close():\n    return coins\n\n\nclose()\n",
    },
    commands: {
      foreman: ["foreman start", "foreman start --color"],
      concurrently: ['concurrently -n web,API "node web/cart.js" "sleep 1; python3 api/till.py"'],
      pnpm: ["npm_config_loglevel=info pnpm --recursive --stream run test"],
      turbo: ["TURBO_TELEMETRY_DISABLED=1 turbo run test --no-daemon --no-update-notifier"],
    },
  },
};
