import { describe, expect, test } from "bun:test";
import { readdirSync } from "node:fs";
import { inspectBudget } from "../../src/setup/doctor/agents.ts";
import { criterion, FIX, IN_PLACE, PASS, verdict } from "../support/loop.ts";
import { Shop } from "./support.ts";

const checked = (check) => ({ contract: { criteria: [criterion("total", { check })] } });
const script = (body) => ({ ...checked("./check"), files: { check: `#!/bin/sh\n${body}\n` } });
const MAKE_CHECK = "ln -s source made";
const FAIL = verdict("fail", [{ severity: "fatal", summary: "The answer is hard-coded." }]);

describe.concurrent("doctor", () => {
  test("passes a sound loop, calls no agent, and points to the trial", async () => {
    using shop = new Shop();
    const { code, stdout } = await shop.proofloop("doctor");
    expect(stdout).toMatch(/red in 3 runs[\s\S]*0 failures[\s\S]*run --trial/);
    expect([code, shop.calls("maker"), shop.calls("checker"), shop.sh("git status -sb")]).toEqual([0, 0, 0, "## main"]);
  });

  test.each([{}, IN_PLACE, { workspace: { proveIn: "workspace" } }])(
    "runs the checks on a copy with the ignored files, and leaves nothing behind (%j)",
    async (settings) => {
      const { contract, files } = script("touch out.txt; [ -e data ]");
      using shop = new Shop({
        contract: { ...contract, ...settings },
        files: { ...files, ".gitignore": "data\n", data: "" },
      });
      const { code, stdout } = await shop.proofloop("doctor");
      expect([code, stdout]).toEqual([0, expect.stringContaining("green in 3 runs")]);
      expect(shop.sh("git status --porcelain --ignored")).toBe("!! data");
      expect(readdirSync(`${shop.env.HOME}/proofloop-folders`)).toEqual([]);
    },
  );

  test("runs them on the work of a campaign that goes on, and says so", async () => {
    using shop = new Shop({ checker: FAIL, contract: { budget: { iterations: 1 } } });
    expect((await shop.run()).json.reason).toBe("budget");
    shop.write({ NOTES: "mine\n" });
    const { stdout } = await shop.proofloop("doctor");
    expect(stdout).toMatch(/green in 3 runs[\s\S]*goes on from its own work[\s\S]*no part of it: NOTES/);
  });

  test.each(
    [
      ["fail", "cannot be run", checked("no-such-runner")],
      ["fail", "is masked", { ...checked("npm test || true"), programs: { npm: "#!/bin/sh\nexit 1\n" } }],
      ["fail", "is flaky", script('[ -e "$BOX/seen" ] && exit 0; touch "$BOX/seen"; exit 1')],
      [
        "fail",
        "did not end in time",
        { contract: { ...checked("sleep 60").contract, budget: { checkTime: "200ms" } } },
      ],
      ["fail", "is not installed", { contract: { maker: { agent: "claude-code" } } }],
      ["fail", "There is no agent", { contract: { checker: { agent: "nobody" } } }],
      ["fail", "does not exist", { contract: { context: ["GONE.md"] } }],
      ["fail", "uncommitted work", { contract: IN_PLACE }, "echo mine > src/total.sh"],
      ["ok", "starts from your uncommitted work: src/total.sh", {}, "echo mine > src/total.sh"],
      ["ok", "green in 3 runs", {}, FIX],
      [
        "ok",
        "green in 3 runs",
        {
          contract: { ...checked("./made").contract, workspace: { setup: MAKE_CHECK } },
          files: { ".gitignore": "made\n", source: "#!/bin/sh\n" },
        },
      ],
      ["fail", "cannot be run", { contract: { ...checked("./made").contract, workspace: { setup: "touch other" } } }],
      ["fail", "The set-up `false` exited 1", { contract: { workspace: { setup: "false" } } }],
      ["warn", "no identity", {}, 'rm "$HOME/.gitconfig"; git config user.useConfigOnly true'],
      ["warn", "only if the maker", { contract: { budget: { usd: 3 } } }],
      [
        "warn",
        "before the set-up",
        { git: false, contract: { ...checked("./made").contract, workspace: { setup: "true" } } },
      ],
      ["warn", "signs of production", { env: { RAILS_ENV: "production" } }],
      ["warn", "can read it", { contract: { criteria: [criterion("total", { holdout: "./test/label.sh" })] } }],
    ].map((row) => [...row, "true"].slice(0, 4)),
  )("gives %s: %s", async (status, text, options, prepare) => {
    using shop = new Shop(options);
    shop.sh(prepare);
    const { code, json } = await shop.proofloop("doctor", "--json");
    expect(json.items).toContainEqual(expect.objectContaining({ status, detail: expect.stringContaining(text) }));
    expect(code).toBe(status === "fail" ? 1 : 0);
  });

  test.each([
    ["a sound checker", `if grep -q 750 src/cart.mjs; then ${FAIL}; else ${PASS}; fi`, ["ok", "ok"]],
    ["one that passes all", PASS, ["ok", "fail"]],
    ["one that fails all", FAIL, ["fail", "ok"]],
    ["one that gives no verdict", "echo Looks fine.", ["fail", "fail"]],
  ])("--drill spends two calls on %s", async (_, checker, statuses) => {
    using shop = new Shop({ checker, contract: { checker: { agent: "command", command: "sh ../box/checker" } } });
    const { code, json } = await shop.proofloop("doctor", "--drill", "--json");
    expect(json.items.filter(({ topic }) => topic === "drill").map(({ status }) => status)).toEqual(statuses);
    expect([code, shop.calls("checker"), shop.calls("maker")]).toEqual([statuses.includes("fail") ? 1 : 0, 2, 0]);
    expect(shop.prompt("checker", 2)).toContain("return 750");
  });
});

test.each([
  [undefined, "fail"],
  [{ input: 1, output: 2 }, "ok"],
])("a dollar cap on an agent that reports only tokens, with prices %j", (prices, status) => {
  const agent = { agent: "counter", prices };
  const contract = { maker: agent, checker: agent, budget: { iterations: 1, time: 1000, usd: 1 } };
  expect(inspectBudget(contract, [{ name: "counter", abilities: { usd: false, tokens: true } }])[1].status).toBe(
    status,
  );
});
