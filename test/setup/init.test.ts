import { describe, expect, test } from "bun:test";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { check } from "prettier";
import { BINARY } from "../support/project.ts";
import { DISCOVERABLE, Shop } from "./support.ts";

describe.concurrent("init", () => {
  test("never waits without a terminal, though its input stays open", async () => {
    using shop = new Shop(DISCOVERABLE);
    const child = spawn(BINARY, ["init"], { cwd: shop.dir, env: shop.env });
    const [[said], [code]] = await Promise.all([once(child.stderr, "data"), once(child, "exit")]);
    expect(String(said)).toContain("--yes");
    expect([code, shop.exists("loop-contract.md")]).toEqual([2, false]);
  });

  test("names a file that it cannot read once", async () => {
    using shop = new Shop({ withContract: false, files: { "package.json": " ".repeat(3_000_000) } });
    const { stdout } = await shop.proofloop(
      "init",
      "--yes",
      "--goal",
      "Totals are right",
      "--check",
      "./test/total.sh",
    );
    expect(stdout.match(/Could not read package.json/g)).toHaveLength(1);
  });

  test("--yes writes a commented contract that runs", async () => {
    using shop = new Shop(DISCOVERABLE);
    const { json } = await shop.proofloop("init", "--yes", "--json", "--goal", "Totals are right", ...shop.agents);
    expect(json).toMatchObject({ gates: ["npm test"], checkSource: "package.json:1", problems: [] });
    expect(shop.read("loop-contract.md")).toContain('# gates: ["npm test","npm run lint"]');
    expect(shop.read("loop-contract.md")).not.toMatch(/workspace|isolation/);
    expect(await check(shop.read("loop-contract.md"), { parser: "markdown" })).toBe(true);
    expect((await shop.run()).json.reason).toBe("goal-met");
  });

  test("--yes says what stands in the way, and takes signs of production seriously", async () => {
    using shop = new Shop({ ...DISCOVERABLE, env: { NODE_ENV: "production" } });
    const { code, stdout } = await shop.proofloop("init", "--yes", "--goal", "Totals are right");
    expect([code, stdout]).toEqual([0, expect.stringContaining("is not installed")]);
    expect(shop.read("loop-contract.md")).toContain("production: true");
  });

  test.each([
    [[], "The goal is missing"],
    [["--goal", "g", "--spec", "SPEC.md"], "both give the goal"],
    [["--goal", "g", "--check", "true", "--maker", "claude-cod"], 'Did you mean "claude-code"?'],
    [["--goal", "g", "--contract", "none/a.md"], "no folder"],
  ])("--yes %j is refused", async (flags, message) => {
    using shop = new Shop({ withContract: false });
    const { code, stderr } = await shop.proofloop("init", "--yes", ...flags);
    expect([code, stderr, shop.exists("loop-contract.md")]).toEqual([2, expect.stringContaining(message), false]);
  });

  test.each(["echo mine > loop-contract.md", "ln -s elsewhere loop-contract.md"])("leaves `%s` alone", async (make) => {
    using shop = new Shop(DISCOVERABLE);
    shop.sh(`${make}; git add -A; git commit -qm mine`);
    const { code, stderr } = await shop.proofloop("init", "--yes", "--goal", "g");
    expect([code, stderr, shop.sh("git status -s")]).toEqual([2, expect.stringContaining("never overwritten"), ""]);
  });
});

describe.concurrent("run --goal", () => {
  test("discovers, shows what it uses, and goes; the same line carries on, and a named contract that differs is refused", async () => {
    using shop = new Shop(DISCOVERABLE);
    const flags = ["--goal", "Make the tests pass", ...shop.agents];
    const { stderr, json } = await shop.run(...flags);
    expect([stderr, json.reason]).toEqual([expect.stringContaining("npm test (from package.json:1)"), "goal-met"]);
    expect(shop.read("loop-contract.md")).not.toMatch(/workspace|isolation/);
    expect(await check(shop.read("loop-contract.md"), { parser: "markdown" })).toBe(true);
    // This maker gives no plan in three calls, so the red check is the criterion.
    expect([(await shop.run(...flags)).code, shop.calls("maker")]).toEqual([0, 4]);
    flags.push("--contract", "loop-contract.md");
    expect((await shop.run("--goal", "Something else", "--contract", "loop-contract.md")).stderr).toContain(
      "another goal",
    );
    expect((await shop.run(...flags, "--check", "true")).stderr).toContain("another check");
  });

  test("takes a spec as it was saved, and the same spec carries on", async () => {
    using shop = new Shop({
      ...DISCOVERABLE,
      files: { ...DISCOVERABLE.files, "SPEC.md": "\uFEFF---\r\ntitle: Totals\r\n---\r\n\r\n```\r\n3 x 250\r\n```\r\n" },
    });
    await shop.proofloop("init", "--yes", "--spec", "SPEC.md", ...shop.agents);
    const { json, stderr } = await shop.run("--spec", "SPEC.md", "--dry-run", ...shop.agents);
    expect([json.terms.goal, stderr]).toEqual(["---\ntitle: Totals\n---\n\n```\n3 x 250\n```", ""]);
    expect(json.planner.prompt).toContain("3 x 250");
  });

  test("writes nothing in a dry run, or where no agent is installed", async () => {
    using shop = new Shop(DISCOVERABLE);
    expect((await shop.run("--goal", "g", "--dry-run", ...shop.agents)).json.next).toBe("goal");
    expect((await shop.run("--goal", "g")).stderr).toContain("No agent is installed");
    expect([shop.sh("git status -s"), shop.calls("maker")]).toEqual(["", 0]);
  });
});
