import { expect, test } from "vitest";
import { listed, repository, stubs } from "../support/workspace.js";

const STORES = `
  .netrc _netrc .pgpass site/.htpasswd .git-credentials home/.aws/credentials .pypirc .npmrc .my.cnf
  .kube/config deploy/kubeconfig prod.kubeconfig ci/.docker/config.json .dockercfg .vault-token
  terraform.tfstate infra/terraform.tfstate.backup .cargo/credentials.toml .config/gh/hosts.yml
  .aws/sso/cache/a.json .gnupg/private-keys-v1.d/a
  .ssh/deploy id_rsa_work id_ed25519-ci release.keystore .bash_history .env_local id_old.env`;
const COPIES = `
  prod.env.bak id_rsa.bak id_rsa.old.2 .netrc~ .netrc.~3~ .netrc.swp .prod.env.swo #.pgpass# .#.pgpass
  .pypirc.orig .git-credentials.save server.key.20240131 server.pem-2024-01-31 .env~ .NETRC.BAK .netrc.txt
  .docker/config.json.backup .docker/config.old.json .kube/config.bak .aws/credentials_old`;
const ORDINARY = `
  .env.example .env.schema .env.local.sample .env_template .netrc.example .npmrc.dist terraform.tfstate.example
  id_rsa.pub .ssh/config .ssh/deploy.pub config.json app/config app/config.json.bak src/credentials.ts
  credentials/store.go kubeconfig.go netrc.py id_rsa_test.go docs/htpasswd.md environment.old.ts key.txt
  .yarnrc.yml settings.xml main.tf hosts.yml`;

const words = (list: string) => list.trim().split(/\s+/);

test("stores of credentials and their copies are left out, and templates and code about them are not", async () => {
  const copies = [...words(COPIES), "credentials (1).json", ".netrc copy", "prod.env - Copy"];
  const { root } = repository().commit(stubs(...words(STORES), ...copies, ...words(ORDINARY)));
  expect((await listed(root)).sort()).toEqual(words(ORDINARY).sort());
});

test("a name that is a copy of a copy many times over is judged without trying every order", async () => {
  const names = [`${".".repeat(40)}a${".swp".repeat(40)}`, `.netrc${".bak".repeat(40)}`];
  expect(await listed(repository(stubs(...names)).root)).toEqual([names[0]]);
});
