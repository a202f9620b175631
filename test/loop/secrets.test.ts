import { describe, expect, test } from "bun:test";
import { criterion, FIX, IN_PLACE, Loop, ofType } from "../support/loop.ts";
import { ISOLATIONS } from "./support.ts";

const KEY = "h6Tq1wY8cJ3sD5fL";
const IGNORED = { ".gitignore": ".env\n.envrc\n.dev.vars\n.npmrc\nprivate/\nnode_modules/\n" };
const firstTime = (script) => `if [ $N = 1 ]; then ${script}; fi; ${FIX}`;
const outcomes = (result) => ofType(result, "iteration-ended").map(({ outcome }) => outcome);
const PLACES: [string, object][] = [
  ["in a copy", {}],
  ["in place", { contract: IN_PLACE }],
  ["without git", { git: false }],
];

/** All that the loop has written for agents and people. */
async function everythingShown(loop, result) {
  const commands = [["report", "--out", "-"], ["report", "--json"], ["attempt"], ["status", "--json"]];
  const shown = await Promise.all(commands.map((args) => loop.proofloop(...args)));
  const files = loop.sh(`cat "$BOX"/*.prompt.*; find .proofloop -type f ! -path '*/snapshots/*' -exec cat {} +`);
  return [files, ...[result, ...shown].flatMap(({ stdout, stderr }) => [stdout, stderr])].join("\n");
}

describe.concurrent.each(PLACES)("%s", (_where, place) => {
  test("a copy of an env file is rejected unseen, and the maker is told the file", async () => {
    using loop = new Loop({
      ...place,
      files: { ...IGNORED, ".env": `MAIL_TOKEN=${KEY}\n` },
      maker: firstTime("cp .env saved.txt"),
    });
    const result = await loop.run();
    expect([outcomes(result), loop.calls("checker"), loop.exists("saved.txt")]).toEqual([
      ["violation", "verified"],
      1,
      false,
    ]);
    expect(loop.prompt("maker", 2)).toContain("stands in saved.txt");
    expect(await everythingShown(loop, result)).not.toContain(KEY);
  });

  test("ordinary values, a value that the tree has, and the maker's own values reject nothing", async () => {
    const ordinary =
      "NODE_ENV=development\nPORT=3000\nAPI_URL=https://api.shop.test/v2\nDATA=/srv/shop/data\nDB_PASSWORD=postgres\n";
    using loop = new Loop({
      ...place,
      files: { ...IGNORED, ".env": `${ordinary}DEMO_KEY=${KEY}\n`, "README.md": `The demo's key is ${KEY}.\n` },
      maker: `cp .env .env.example; echo JWT_SECRET=r4Nd0mF0rT3sts9x | tee .env.test > src/fixture; ${FIX}`,
    });
    expect(outcomes(await loop.run())).toEqual(["verified"]);
    expect(loop.prompt("checker", 1)).toContain(`${ordinary.replace(/^(?=.)/gm, "+")}+DEMO_KEY=[redacted]`);
  });
});

test.concurrent.each([
  ["in a test", `echo '# ${KEY}' > test/login.sh`],
  ["in a file's name", `touch src/cache-${KEY}.txt`],
  ["in a binary file", `printf '\\0\\1%s\\0' ${KEY} > src/dump.bin`],
  ["in base64", "base64 api/.env > src/manifest"],
])("a secret %s reaches no branch and no remote", async (_how, script) => {
  using loop = new Loop({ files: { ...IGNORED, "api/.env": `PAY_SECRET=${KEY}\n` }, maker: firstTime(script) });
  loop.sh("git clone -q --bare . ../remote; git remote add origin ../remote");
  const result = await loop.run();
  expect([outcomes(result), (await loop.proofloop("ledger", "push")).code]).toEqual([["violation", "verified"], 0]);
  expect(loop.sh("git diff --name-only main proofloop/loop")).toBe("src/total.sh");
  const pushed = loop.sh("git -C ../remote cat-file --batch-all-objects --batch");
  expect(pushed).toContain("iteration-ended");
  expect(pushed + (await everythingShown(loop, result))).not.toContain(KEY);
});

test.concurrent.each(ISOLATIONS)(
  "a person can accept such an attempt %s, and the checker still gets no value",
  async (_where, isolation) => {
    using loop = new Loop({
      files: { ...IGNORED, ".env": `MAPS_KEY=${KEY}\n` },
      maker: `echo ${KEY} > src/maps-key; ${FIX}`,
      contract: { ...isolation, budget: { iterations: 1 } },
    });
    expect(outcomes(await loop.run())).toEqual(["violation"]);
    expect((await loop.proofloop("accept")).code).toBe(0);
    const result = await loop.run();
    expect([result.json.reason, loop.landed("src/maps-key")]).toEqual(["goal-met", KEY]);
    expect(await everythingShown(loop, result)).not.toContain(KEY);
  },
);

test.concurrent("a secret in what a check writes is no fault of the maker that ran it", async () => {
  using loop = new Loop({
    files: {
      ...IGNORED,
      ".env": `MAIL_TOKEN=${KEY}\n`,
      check: "#!/bin/sh\nset -e\ncp .env debug.log\n./test/total.sh\n",
    },
    contract: { criteria: [criterion("total", { check: "./check" })] },
    maker: `${FIX}; ./check`,
  });
  expect([outcomes(await loop.run()), loop.landed("debug.log")]).toEqual([["verified"], undefined]);
});

test.concurrent("what a check prints of the project's secrets is hidden, and ordinary words are not", async () => {
  const secrets = {
    "services/api/.env": `STAGE=development\nPAY_SECRET=${KEY}1\n`,
    ".envrc": `export DEPLOY_TOKEN=${KEY}2\n`,
    "worker/.dev.vars": `SIGNING=${KEY}3\n`,
    ".npmrc": `//registry.test/:_authToken=${KEY}4\n`,
    "private/keys/live.env": `LIVE_KEY=${KEY}5\n`,
  };
  const check = `#!/bin/sh\nset -e\ncat ${Object.keys(secrets).join(" ")} node_modules/lib/.env
echo "$MYSQL_PWD $PGPASSWORD https://a.test/?token=${KEY}8 ghp_${KEY}${KEY}9999"\n./test/total.sh\n`;
  using loop = new Loop({
    files: {
      ...IGNORED,
      ...secrets,
      check,
      "services/api/README": "",
      "node_modules/lib/.env": "ITS_TOKEN=not-the-users-1\n",
    },
    contract: { criteria: [criterion("total", { check: "./check" })] },
    env: { MYSQL_PWD: `${KEY}6`, PGPASSWORD: `${KEY}7` },
  });
  const result = await loop.run();
  expect(result.json.reason).toBe("goal-met");
  expect(loop.prompt("checker", 1)).toMatch(/STAGE=development\n.*ITS_TOKEN=not-the-users-1/s);
  expect(await everythingShown(loop, result)).not.toContain(KEY);
});

test.concurrent("a secret that set-up writes is known in that run and in the next", async () => {
  using loop = new Loop({
    files: {
      ...IGNORED,
      setup: `#!/bin/sh\nmkdir -p private; echo "DB_PASSWORD=${KEY.slice(0, 8)}""${KEY.slice(8)}$$" | tee private/.env\n`,
      check: "#!/bin/sh\nset -e\ncat private/.env\n./test/total.sh\n",
    },
    maker: `cat private/.env; [ $N = 3 ] || cp private/.env src/settings; ${FIX}`,
  });
  const settings = { criteria: [criterion("total", { check: "./check" })], workspace: { setup: "./setup" } };
  loop.contract({ ...settings, budget: { iterations: 1 } });
  expect(outcomes(await loop.run())).toEqual(["violation"]);
  loop.contract({ ...settings, budget: { iterations: 3, stall: 3 } });
  const result = await loop.run();
  expect(outcomes(result)).toEqual(["violation", "verified"]);
  expect(await everythingShown(loop, result)).not.toContain(KEY);
});

test.concurrent("uncommitted work is withheld for a subproject's secret, and not for one that the commit has", async () => {
  using loop = new Loop({
    files: { ...IGNORED, "api/.env": `A_TOKEN=${KEY}\nB_TOKEN=old-token-77\n`, known: "old-token-77\n" },
  });
  loop.write({ "notes.txt": `${KEY}\n`, known: "old-token-77\nmore\n" });
  const [{ files, withheld }] = ofType(await loop.run(), "uncommitted");
  expect([files, withheld]).toEqual([["known"], ["notes.txt"]]);
});

test.concurrent("under the Stop hook, an env file that no rule ignores stays where it is, and its copy is rejected", async () => {
  using loop = new Loop();
  const stop = async () => (await loop.start(["hook"], { input: JSON.stringify({ cwd: loop.dir }) }).done).json;
  loop.sh(`echo MAIL_TOKEN=${KEY} > .env; cp .env saved.txt`);
  expect((await stop()).reason).toContain("stands in saved.txt");
  loop.sh(FIX);
  expect((await stop()).systemMessage).toContain("goal-met");
  expect([loop.sh("git diff --name-only main HEAD"), loop.read(".env")]).toEqual([
    "src/total.sh",
    `MAIL_TOKEN=${KEY}\n`,
  ]);
});
