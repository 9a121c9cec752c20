import { RuleList } from "../../text/rule-list.js";

/** Few on purpose: names such as `build`, `dist` and `vendor` often hold real source. */
const DEFAULTS = `
  node_modules/ bower_components/ jspm_packages/ .pnpm-store/ .venv/ site-packages/ __pycache__/ .tox/
  .hg/ .svn/ .jj/ .DS_Store
  package-lock.json npm-shrinkwrap.json yarn.lock pnpm-lock.yaml bun.lock bun.lockb deno.lock Cargo.lock
  go.sum go.work.sum poetry.lock uv.lock pdm.lock Pipfile.lock Gemfile.lock composer.lock mix.lock
  pubspec.lock Podfile.lock flake.lock gradle.lockfile packages.lock.json
  *.min.js *.min.mjs *.min.css *.js.map *.mjs.map *.css.map`;

const SENSITIVE = `
  *.env .env .env.* .env-* .envrc !*.example !*.sample !*.template !*.dist !.env.d.ts
  id_rsa id_dsa id_ecdsa id_ed25519 id_ecdsa_sk id_ed25519_sk *.pem *.key *.ppk *.p8 *.p12 *.pfx *.jks`;

function builtIn(patterns: string, source: string, ignoreCase: boolean): RuleList {
  return new RuleList(patterns.trim().split(/\s+/), { source, base: "", ignoreCase, isFile: false });
}

export function defaultRules(): RuleList {
  return builtIn(DEFAULTS, "built-in defaults", false);
}

export function sensitiveRules(): RuleList {
  return builtIn(SENSITIVE, "built-in list of sensitive files", true);
}
