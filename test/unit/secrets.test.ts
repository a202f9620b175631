import { describe, expect, test } from "bun:test";
import { secretViolations } from "../../src/guard/secrets.ts";
import { hideCredentials } from "../../src/system/addresses.ts";
import { kindOfSecretFile } from "../../src/system/secret-files.ts";
import { keysIn } from "../../src/system/secret-patterns.ts";
import { secretsInFile, secretsInVariables, spellingsOf } from "../../src/system/secret-values.ts";

import { hideAll } from "../../src/system/secrets.ts";

const KEY = "q7Zp2mX9vK4tB8nR";
const inFile = (name, text) => secretsInFile(kindOfSecretFile(name) ?? "env", text);
const valuesOf = (secrets) => [...new Set(secrets.map(({ value }) => value))];

describe("a secret is read from", () => {
  test.each([
    [".env", `MAILER=${KEY}`],
    [".env", `# OLD_TOKEN=${KEY}`],
    [".env", `API_KEY=${KEY}\nAPI_KEY=`],
    [".env", `HEADER_AUTH="Bearer ${KEY}"`],
    [".env", `DATABASE_URL=postgres://shop:${KEY}@db.test/shop`],
    [".env", `REPO=https://${KEY}@git.test/shop.git`],
    [".env", `FEED=https://feed.test/v1?page=2&access_token=${KEY}`],
    [".env", `CHAT_WEBHOOK=https://chat.test/hooks/${KEY}`],
    [".env", `DB="Server=db;User=shop;Password=${KEY};Pooling=true"`],
    [".env", `ACCOUNT='{"type":"service","client_secret":"${KEY}"}'`],
    [".envrc", `use nix\nPATH_add bin\nexport SIGNING_SECRET='${KEY}'`],
    [".dev.vars", `SESSION_KEY = "${KEY}"`],
    [".npmrc", `save-exact=true\n//registry.test/:_authToken=${KEY}`],
    [".netrc", `machine git.test login shop password ${KEY}`],
    [".pgpass", `db.test:5432:*:shop:${KEY}`],
    ["master.key", `${KEY}\n`],
    ["secrets.yaml", `db:\n  host: db.test\n  password: ${KEY}`],
    ["credentials.json", `{"installed":{"clientSecret":"${KEY}","project":"bookshop"}}`],
  ])("%s: %s", (name, text) => {
    const secrets = inFile(name, text);
    expect(valuesOf(secrets)).toEqual([KEY]);
    expect(secrets.flatMap(({ telltales }) => telltales)).toContain(KEY);
  });

  test.each(["MYSQL_PWD", "PGPASSWORD", "DB_PASS", "GH_PAT", "SECRET_KEY_BASE", "npm_config__authToken"])(
    "%s",
    (name) => {
      expect(valuesOf(secretsInVariables({ [name]: "tiger-77", PWD: "/home/q7Zp2mX9vK4tB8nR", BUILD: KEY }))).toEqual([
        "tiger-77",
      ]);
    },
  );

  test("a private key, and not from the certificate beside it", () => {
    const block = (kind, line) => `-----BEGIN ${kind}-----\n${line}\n-----END ${kind}-----\n`;
    const text = block("CERTIFICATE", `public${KEY}`) + block("EC PRIVATE KEY", `private${KEY}`);
    expect(valuesOf(inFile("site.pem", text))).toEqual([`private${KEY}`]);
  });
});

test.each([
  "DEBUG=true",
  "PORT=3000",
  "HOST=localhost",
  "NODE_ENV=development",
  "APP_NAME=my-shop-frontend",
  "OWNER=Accounts Department",
  "AWS_REGION=eu-central-1",
  "MODEL=text-embedding-3-small",
  "API_URL=https://api.shop.test/v2/orders?page=10",
  "TOKEN_URL=https://login.shop.test/oauth2/token",
  "DATABASE_URL=postgres://postgres:postgres@localhost:5432/shop",
  "UPLOADS=/var/lib/shop/uploads",
  "PRIVATE_KEY=./certs/server.key",
  "GOOGLE_APPLICATION_CREDENTIALS=service-account.json",
  "SSH_AUTH_SOCK=/tmp/ssh-q7Zp2mX9vK4t/agent.12",
  "MAX_TOKENS=10000000",
  "TOKEN_STORE=memcached",
  "PASSWORD_HASHER=argon2id",
  "AUTH_SERVER=login.shop.test",
  "CACHE_KEY=products-v2",
  "GROUP_KEY=customer",
  "SECRET_NAME=shop-database",
  "RELEASE_SHA=3f2a9c1e7b4d8f60a1c2e3d4b5a69788",
  "DB_PASSWORD=password",
  "API_KEY=your-api-key-here",
  "JWT_SECRET=changeme",
  "API_TOKEN=$OTHER_TOKEN",
  "POSTGRES_USER=bookshop\nPOSTGRES_PASSWORD=bookshop",
])("%s is no secret", (text) => {
  expect(inFile(".env", text)).toEqual([]);
});

test("a password that is a word is hidden, and tells only after its name", () => {
  const [{ value, telltales }] = inFile(".env", "DB_PASSWORD=marmalade");
  expect([value, telltales.includes(value), telltales[0]]).toEqual(["marmalade", false, "DB_PASSWORD=marmalade"]);
});

test("a value is found in base64 wherever it starts", () => {
  for (const before of ["", "a", "ab"]) {
    const encoded = btoa(`${before}${KEY}\n`);
    expect(spellingsOf(KEY).some((spelling) => encoded.includes(spelling))).toBe(true);
  }
});

test.each([
  ["redis://:p@ss@cache.test/0", "redis://:[redacted]@cache.test/0"],
  [`https://${KEY}:x-oauth-basic@git.test`, "https://[redacted]:[redacted]@git.test"],
  [
    `GET https://a.test/?q=shoes&api_key=${KEY}&page=2 failed`,
    "GET https://a.test/?q=shoes&api_key=[redacted]&page=2 failed",
  ],
  ["ssh://git@git.test/shop and https://a.test/?key=name", undefined],
  ['{"url":"http://localhost:3000","by":"a@b.test"}', undefined],
  ["postgres://{user}:{password}@db", undefined],
])("in an address: %s", (text, hidden) => {
  expect(hideCredentials(text)).toBe(hidden ?? text);
});

test("keys are known by their form", () => {
  const [github, aws] = [`ghp_${"a1B2".repeat(9)}`, "c3D4".repeat(10)];
  expect(keysIn(`push with ${github} failed\nAWS_SECRET_ACCESS_KEY=${aws}\n`).sort()).toEqual([aws, github]);
  expect(keysIn("commit 3f2a9c1e7b4d8f60a1c2e3d4b5a697883f2a9c1e in src/components/OrderSummary.tsx")).toEqual([]);
});

test("only a secret that the starting tree lacks is a violation", () => {
  const places = [
    { now: ["b.js", "a.js"], before: [] },
    { now: ["c.js"], before: ["compose.yml"] },
    { now: [".env", "d.js"], before: [".env"] },
  ];
  expect(secretViolations(places, () => false)).toEqual([{ rule: "secret", paths: ["a.js", "b.js"] }]);
  expect(secretViolations(places, (path) => path === ".env")[0].paths).toEqual(["a.js", "b.js", "d.js"]);
});

test.each([
  [`${KEY.slice(3)} and more`, "[redacted] and more"],
  [
    `token=${KEY.slice(0, 13)}\n[9 characters left out]\n${KEY.slice(2)}"}`,
    'token=[redacted]\n[9 characters left out]\n[redacted]"}',
  ],
  [`token=${KEY.slice(0, 14)}…`, "token=[redacted]"],
  [`another key: ${KEY.slice(0, 13)}zzz`, `another key: ${KEY.slice(0, 13)}zzz`],
])("a secret that a cut runs through is hidden, and no other text: %j", (text, shown) => {
  expect(hideAll(text, [KEY])).toBe(shown);
});
