import { describe, expect, test } from "vitest";
import { findSecrets } from "../../src/secrets/secrets.js";
import { footer, HEX, header, JWT, KEY_LINES, noise, PHRASE, TOKENS } from "./fake-secrets.js";

const found = (text) => findSecrets(text).map(({ kind, start, end }) => [kind, text.slice(start, end)]);
const fill = (line, value) => line.replace("…", () => value);

test.each(TOKENS)("finds a %s by its prefix (%#)", (kind, token) => {
  for (const line of ["…", 'use("…");', "-…", "a\\n…", "?q=x%3D…&b", "api_key = '…'"]) {
    expect(found(fill(line, token))).toEqual([[kind, token]]);
  }
});

describe("assigned values", () => {
  test.each([
    "password: …",
    "  - POSTGRES_PASSWORD=…",
    "export DB_PASS=… # staging",
    "password = …",
    "passphrase: …",
    "spring.datasource.password=…",
    '{"password":"…","user":"app"}',
    '"{\\"password\\":\\"…\\"}"',
    "config['passwd'] = '…'",
    "'client_secret' => '…',",
    'pwd := "…"',
    'const PASSWORD: &str = "…";',
    'var dbPassword string = "…"',
    'SECRET_KEY = b"…"',
    "connect(password=`…`)",
    "Server=db;Pwd=…;Pooling=true",
    "mysql --password=… app",
    "<password>…</password>",
  ])("finds a password in %s", (line) => {
    expect(found(`first\n${fill(line, PHRASE)}\nlast`)).toEqual([["password", PHRASE]]);
  });

  test.each([
    ["password", 'password = "…"', "supersecretpassword"],
    ["password", 'password = "…"', "my_secret_pass_123"],
    ["password", 'password = "…"', "!Qaz2wsx"],
    ["password", 'password = "…"', "$ecr3tPa55"],
    ["password", 'password = "…"', "it's-9-lives"],
    ["password", 'mail_password = "…"', "Correct-Horse-Battery"],
    ["password", "password: …", "swordfish"],
    ["password", "password: …", "83920174"],
    ["password", "password: …", "Winter2031"],
    ["password", "password = …", "correct-horse-battery"],
    ["password", "DB_PASSWORD=…", "OpenSesame"],
    ["password", "DB_PASSWORD=…", "k3;x,9)Tq2z"],
    ["password", "SECRET_KEY = '…'", "x7$(k%s2!v^q=9z&m@4)w+e#r_t*8y-u"],
    ["password", "aws_secret_access_key = …", `/${noise(39)}`],
    ["password", 'secret: "…"', noise(3000)],
    ["api-key", "API_KEY=…", noise(32, HEX)],
    ["api-key", '"apiKey": "…"', "abcdefghijklmnopqrstuvwxyz"],
    ["api-key", "x-api-key: …", `ab.${noise(30)}`],
    ["bearer-token", "bearer: …", "token123"],
    ["bearer-token", 'curl -H "Authorization: Bearer …"', noise(24)],
    ["bearer-token", '"Authorization": "Basic …"', `${noise(18)}==`],
    ["bearer-token", 'set(name, "Bearer …")', noise(30)],
    ["access-token", "//registry.test/:_authToken=…", noise(36, HEX)],
    ["access-token", "DEPLOY_TOKEN=…", noise(40, HEX)],
    ["access-token", "AccountName=a;AccountKey=…;", `${noise(86)}==`],
    ...["access", "private", "signing", "encryption", "master"].map((name) => [
      "access-token",
      `${name}_key: …`,
      noise(32),
    ]),
    ["access-token", "_auth=…", noise(32)],
    ["url-password", "postgres://app:…@db.internal:5432/app", PHRASE],
    ["url-password", "redis://:…@cache", "p@ss9word"],
  ])("finds the %s in %s (%#)", (kind, line, value) => {
    expect(found(fill(line, value))).toEqual([[kind, value]]);
  });

  test.each([
    "password = getPassword()",
    "password = request.form['password']",
    "self.password = credentials",
    "password = password1",
    fill("const secret = …", "derived256"),
    "login(password=new_value2)",
    "  password: hashedPassword,",
    "  secret: Uint8Array",
    "  secret: KeyBytes32 | undefined",
    "  password: Optional[str] = None",
    "password: required",
    "apiKey: process.env.OPENAI_API_KEY_V2",
    "api_key = load_api_key_from_environment",
    "if password == 'something1':",
    `password: $${"{DB_PASSWORD}"}`,
    "PASSWORD=$DB_PASSWORD",
    "PASSWORD=$(cat /run/secrets/db)",
    "set PASSWORD=%DB_PASS_1%",
    'password: "{{vault_db_1}}"',
    "password: *default_login",
    'password: "<your-password>"',
    'password: "********"',
    "API_KEY=your-api-key-goes-here-123",
    `API_KEY=sk-${"x".repeat(48)}`,
    '"password": "Wachtwoord"',
    '"password": "パスワードを入力する"',
    '"password": "Enter at least 8 characters"',
    'NEW_PASSWORD = "new_password"',
    'clientSecret: "OAUTH2_CLIENT_SECRET"',
    '"@acme/secret": "^1.12.0-beta.3"',
    'type = hide ? "password" : "text-field"',
    'url = "?password="+encode(value)+"&a=1"',
    "existingSecret: billing-db-login",
    "sed 's|PASSWORD:.*$|\\1PASSWORD: new|'",
    'post "/hooks/:secret" => "hooks#receive"',
    "password = google_oauth2_login",
    'secret: "%env(APP_LOGIN)%"',
    "password = '**masked**'",
    "SECRET_KEY = 'YOURKEYGOESHERE'",
    `private_key = "${header()}\\n...\\n${footer()}"`,
    'configFromSecret: "billing-config"',
    '"mail_password": "Mail-Server-Passwort"',
    "arn:aws:secretsmanager:eu-west-1:1:secret:prod/db-a1B2c3",
    "PWD=/home/user1/project",
    "authorization: administrator",
    "headers.Authorization = bearerHeader",
    "Authorization: Bearer YOUR_ACCESS_TOKEN",
    "token = utf8ToBase64UrlEncodedString",
    `nextPageToken: "${noise(30)}"`,
    "postgres://user:password@localhost/app",
    "http://localhost:8080/users/me@home",
    `task-${noise(40)}`,
    JWT.split(".")[0],
  ])("passes over %s", (line) => {
    expect(found(line)).toEqual([]);
  });
});

describe("a name and a value with no operator between them", () => {
  test.each([
    "- {name: DB_PASSWORD, value: …}",
    "- { name: DB_PASSWORD, value: … }",
    "- value: …\n  name: DB_PASSWORD\n",
    '  - value: "…"\n    name: "db-password"',
    "define( 'AUTH_KEY', '…' );",
  ])("is found in either order, and in braces: %s", (line) => {
    expect(found(fill(line, noise(24)))).toEqual([["password", noise(24)]]);
  });

  const KEY = noise(32);
  const FORMS = [
    "define('DB_NAME', '…');",
    'define( "DB_NAME", "…" );',
    "os.environ.get('DB_NAME', '…')",
    'os.getenv(\n    "DB_NAME",\n    default="…",\n)',
    'props.setProperty("db.NAME", "…");',
    'process.env.DB_NAME || "…"',
    "$_ENV['DB_NAME'] ?? '…'",
    'os.getenv("DB_NAME") or "…"',
    'ENV.fetch("DB_NAME") { "…" }',
    'env::var("DB_NAME").unwrap_or("…".into())',
    'client.setNAME("…");',
    '#define WIFI_NAME "…"',
    'variable "db_NAME" {\n  type    = string\n  default = "…"\n}',
    '<add key="NAME" value="…"/>',
    '<add value="…" key="DbNAME"/>',
    '<property name="NAME" type="text"\n  value="…"/>',
    '<meta-data android:name="com.acme.NAME" android:value="…"/>',
    "<DbNAME>…</DbNAME>",
    '<entry key="db.NAME">…</entry>',
    "<key>NAME</key>\n<string>…</string>",
    "<name>fs.NAME</name>\n<value>…</value>",
    "ENV DB_NAME …",
    'ENV DB_NAME "…"',
    "  fastcgi_param DB_NAME …;",
    "- name: DB_NAME\n  value: …",
    '- name: "DB_NAME" # staging\n  value: "…"',
    "- name: DB_NAME\n  value: '…'",
    '{"name": "DB_NAME", "value": "…"}',
    '"{\\"name\\":\\"DB_NAME\\",\\"value\\":\\"…\\"}"',
    '{\n  name  = "DB_NAME"\n  value = "…"\n}',
    "- ParameterKey: DbNAME\n  ParameterValue: …",
    `login: $${"{DB_NAME:-…}"} and more`,
    `login=$${"{db.NAME:…}"}`,
  ];

  test.each(FORMS)("finds the value in %j", (form) => {
    for (const [name, kind, value] of [
      ["PASSWORD", "password", PHRASE],
      ["ApiKey", "api-key", KEY],
      ["TOKEN", "access-token", KEY],
    ])
      expect(found(`first\n${fill(form.replace("NAME", name), value)}\nlast`)).toEqual([[kind, value]]);
  });

  test.each(FORMS)("passes over a stand-in, and another name's value, in %j", (form) => {
    for (const [name, value] of [
      ["PASSWORD", "changeme"],
      ["PASSWORD", "$OTHER_ONE"],
      ["PASSWORD_FILE", PHRASE],
      ["HOST", KEY],
    ])
      expect(found(fill(form.replace("NAME", name), value))).toEqual([]);
  });

  test.each([
    ["CREATE USER app IDENTIFIED BY '…';", PHRASE],
    ["alter role app with encrypted password '…';", PHRASE],
    ["docker login --password … registry", PHRASE],
    ["machine host login app password …", PHRASE],
    ["requirepass …", PHRASE],
    ["ENV DB_PASSWORD …", "Swordfish"],
    ["define('NONCE_SALT', '…');", `${noise(30)} $}{ ${noise(29)}`],
    ['{"auths": {"host": {"auth": "…"}}}', `${noise(38)}==`],
    ["Authorization: Token …", `${noise(20)}:${noise(21)}`],
    ["client-key-data: …", btoa([header(), ...KEY_LINES].join("\n"))],
  ])("finds the secret in %s", (line, value) => {
    expect(found(fill(line, value)).map(([, text]) => text)).toEqual([value]);
  });

  test.each([
    'fields = ["password", "username1"]',
    'translate("password", "wachtwoord")',
    'request.only("password", "remember_me")',
    'parser.add_option("--password", "--login-word")',
    'getenv("DB_PASSWORD", "FALLBACK_NAME")',
    'getSecret("billing-db-1")',
    "- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef:\n      name: billing-db-1",
    "- name: password\n- value: something1",
    "- value: something1\n- name: password",
    "- name: HOST\n  value: something1\n- name: DB_PASSWORD",
    '{\n  name: "password",\n  value: typedText\n}',
    '<input name="password" value={typedText1} />',
    '<label for="password">wachtwoord</label>',
    '<string name="password">Wachtwoord</string>',
    "#define FLAG_PASSWORD 0x00000010",
    "Give --password interactively.",
    `$${"{DB_PASSWORD:?missing-2}"}`,
    "'password' => 'Palavra-passe',",
    "'password' => 'パスワードは6文字以上です。',",
    `certificate-data: ${btoa(["-----BEGIN CERTIFICATE-----", ...KEY_LINES].join("\n"))}`,
  ])("passes over %j", (line) => {
    expect(found(line)).toEqual([]);
  });
});

describe("private keys", () => {
  const lines = [header(), ...KEY_LINES, footer()];

  test.each(["", "RSA ", "DSA ", "EC ", "OPENSSH ", "ENCRYPTED "])("finds a whole %skey", (label) => {
    const key = [header(label), ...KEY_LINES, footer(label)].join("\n");
    expect(findSecrets(`a\n${key}\nb`)).toEqual([
      { kind: "private-key", start: 2, end: 2 + key.length, line: 2, endLine: 6 },
    ]);
  });

  test.each([
    ["PGP", lines.join("\n").replaceAll("RSA", "PGP").replaceAll("KEY-", "KEY BLOCK-")],
    ["SSH2", lines.join("\n").replace(/-----(.*)RSA(.*)-----/g, "---- $1SSH2 ENCRYPTED$2 ----")],
    ["PuTTY", ["Private-Lines: 3", ...KEY_LINES].join("\n")],
    ["JSON", lines.join("\\n")],
    ["joined strings", lines.join('\\n" +\n  "')],
    ["removed lines of a diff", lines.join("\n-")],
    ["cut short", lines.slice(0, 3).join("\n")],
    ["joined and cut short", lines.slice(0, 3).join('\\n" +\n  "')],
    ["encrypted and cut short", [header(), "Proc-Type: 4,ENCRYPTED", "", KEY_LINES[0]].join("\n")],
    ["only a header", header()],
  ])("covers all of a key: %s", (_name, key) => {
    expect(found(`${key}\nPrivate-MAC: 0`)).toEqual([["private-key", key]]);
  });

  test("reports a header that is given as a key", () => {
    expect(found(`private_key = "${header()}"`)).toEqual([["private-key", header()]]);
  });

  test("passes over public keys, and code that looks for a header", () => {
    expect(found(lines.join("\n").replaceAll("PRIVATE", "PUBLIC"))).toEqual([]);
    expect(found(`pem.replace("${header()}", "")\n  .replace("${footer()}", "");`)).toEqual([]);
  });
});
