import { baseName, folderOf, joinPath } from "../../core/paths.js";
import { type Match, RuleList, type RuleListOptions } from "../../text/rule-list.js";

/** The list is short on purpose: folders such as `build`, `dist` and `vendor` often hold real source. */
const DEFAULTS = `
  node_modules/ bower_components/ jspm_packages/ .pnpm-store/ .venv/ site-packages/ __pycache__/ .tox/
  .hg/ .svn/ .jj/ .DS_Store
  package-lock.json npm-shrinkwrap.json yarn.lock pnpm-lock.yaml bun.lock bun.lockb deno.lock Cargo.lock
  go.sum go.work.sum poetry.lock uv.lock pdm.lock Pipfile.lock Gemfile.lock composer.lock mix.lock
  pubspec.lock Podfile.lock flake.lock gradle.lockfile packages.lock.json
  Package.resolved Cartfile.resolved pixi.lock conda-lock.yml .terraform.lock.hcl pylock.toml pylock.*.toml Gopkg.lock
  glide.lock Chart.lock MODULE.bazel.lock renv.lock paket.lock rebar.lock shard.lock conan.lock devbox.lock
  devenv.lock stack.yaml.lock cabal.project.freeze cpanfile.snapshot gems.locked *.gemfile.lock Berksfile.lock
  *.min.js *.min.mjs *.min.css *.js.map *.mjs.map *.css.map`;

/** Files whose purpose is to hold credentials. The last line that matches decides. */
const SENSITIVE = [
  // SSH and GnuPG.
  "id_rsa* id_dsa* id_ecdsa* id_ed25519* !id_*.* ssh_host_*_key **/.gnupg/*/* secring.gpg",
  "**/.ssh/* !**/.ssh/config !**/.ssh/known_hosts !**/.ssh/authorized_keys !*.pub",
  // Dotenv files.
  "*.env .env .env[._-]* .envrc .envrc.* .dev.vars .dev.vars.* !.env.d.ts",
  // Logins for hosts, web servers and databases.
  ".netrc _netrc .authinfo .git-credentials .htpasswd *.htpasswd htpasswd .htdigest **/etc/shadow .smbcredentials",
  ".pgpass pgpass pgpass.conf .pg_service.conf .my.cnf .mylogin.cnf .msmtprc .fetchmailrc *.ovpn",
  // Package registries.
  ".pypirc .npmrc credentials.toml **/.m2/settings.xml **/.m2/settings-security.xml",
  "**/.gradle/gradle.properties **/.composer/auth.json **/pypoetry/auth.toml **/gh/hosts.yml",
  // Clouds.
  "credentials .credentials credentials.json .credentials.json credentials.csv *_accessKeys.csv .s3cfg .boto",
  "**/.aws/*/cache/* .passwd-s3fs rclone.conf .rclone.conf .databrickscfg *.publishsettings",
  "application_default_credentials.json client_secret.json client_secret_*.json client_secrets.json",
  "**/gcloud/*.db **/.azure/accessTokens.json msal_token_cache.* **/.streamlit/secrets.toml",
  // Containers and infrastructure.
  "**/.kube/config **/.kube/config[._-]* kubeconfig *[._-]kubeconfig kubeconfig.yaml kubeconfig.yml kubeconfig.json",
  "**/.docker/config.json **/containers/auth.json .dockercfg .dockerconfigjson",
  "*.tfstate *.tfstate.* .terraformrc terraform.rc credentials.tfrc.json secret*.tfvars .vault-token .vault[_-]pass*",
  // Key stores, and the histories of shells and database clients.
  "*.pem *.key *.ppk *.p8 *.p12 *.pfx *.pkcs12 *.jks *.jceks *.keystore *.keytab *.kdbx .*_history",
  // Templates have the names without the values.
  "!*.example !*.sample !*.template !*.dist !.env.schema !.env[_-]example !.env[_-]sample !.env[_-]template",
].flatMap((line) => line.split(" "));

/** What an editor, a merge tool, a file manager or a person adds to the name of a copy. */
const COPY_SUFFIX =
  /(?:~|\.~\d+~|[._-](?:bak|bkp?|backup|old|orig|original|save|saved|copy|prev|tmp|temp|new|rej|txt|local)\d*|[._-]\d+|(?: -)? copy(?: \d+)?| \(\d+\)|_(?:base|local|remote|backup)_\d+)$/i;
/** Vim's swap files, and Emacs's auto-save and lock files. */
const EDITOR_COPY = /^\.(.+)\.(?:sw[a-p]|un~)$|^#(.+)#$|^\.#(.+)$/;
/** A file manager keeps the extension last: `credentials (1).json`. */
const COPY_INFIX = /(?:(?: -)? copy(?: \d+)?| \(\d+\)|[._-](?:bak|backup|old|orig))(?=\.\w+$)/i;

/** Returns the names of the files that this file may be a copy of. */
function originalsOf(name: string): string[] {
  const inner = EDITOR_COPY.exec(name)?.slice(1).find(Boolean);
  // Vim adds no second dot to a hidden file's name.
  if (inner) return [inner, `.${inner}`];
  const original = name.replace(COPY_SUFFIX, "");
  const renamed = original === name ? name.replace(COPY_INFIX, "") : original;
  return renamed === name || renamed === "" ? [] : [renamed];
}

/** Builds a regular expression for any of these globs, whose only wildcards are `*` and character classes. */
function anyOf(globs: readonly string[]): string {
  return globs.map((glob) => glob.replaceAll(".", "\\.").replaceAll("*", "[^/]*")).join("|");
}

/** The sensitive files, and their copies. */
class SensitiveList extends RuleList {
  // Prefilters. Every scanned file is tested, and these rule out nearly all files several
  // times faster than the globs.
  readonly #names: RegExp;
  readonly #folders: RegExp;

  constructor() {
    super(SENSITIVE, builtIn("built-in list of sensitive files", true));
    const globs = SENSITIVE.filter((glob) => !glob.startsWith("!"));
    const folders = globs.flatMap((glob) => /^\*\*\/([^/]+\/).*\*$/.exec(glob)?.[1] ?? []);
    this.#names = new RegExp(`^(?:${anyOf(globs.map(baseName).filter((name) => name !== "*"))})$`, "i");
    this.#folders = new RegExp(anyOf(folders), "i");
  }

  override match(path: string, isFolder: boolean): Match | undefined {
    const isInStore = this.#folders.test(path);
    // The set grows during the loop, since a file may be a copy of a copy.
    const names = new Set([baseName(path)]);
    for (const name of names) {
      const isLikely = isInStore || this.#names.test(name);
      const found = isLikely ? super.match(joinPath(folderOf(path), name), isFolder) : undefined;
      if (found && !found.negated) return found;
      for (const original of originalsOf(name)) names.add(original);
    }
    return undefined;
  }
}

function builtIn(source: string, ignoreCase: boolean): RuleListOptions {
  return { source, base: "", ignoreCase, isFile: false };
}

export function defaultRules(): RuleList {
  return new RuleList(DEFAULTS.trim().split(/\s+/), builtIn("built-in defaults", false));
}

export function sensitiveRules(): RuleList {
  return new SensitiveList();
}
