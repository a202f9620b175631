import { expect, test } from "bun:test";
import { criterion, FIX, Loop, ofType } from "../support/loop.ts";
import { manifest, Sample } from "./support.ts";

const PIPED = { "package.json": manifest({ test: "touch ran; tsc | cat" }) };

test("prove refuses a masked check without running it, and says where and what to do", async () => {
  using sample = new Sample(PIPED);
  const { code, stderr } = await sample.proofloop("prove", "--", "npm", "test");
  expect([code, sample.exists("ran")]).toEqual([252, false]);
  expect(stderr).toMatch(/package\.json:4: `tsc` can fail.*\n.*pipefail.*\n.*--allow-masked/);
});

test("--allow-masked runs it, and is recorded", async () => {
  using sample = new Sample();
  const { code, json } = await sample.proofloop(
    "prove",
    "--allow-masked",
    "--record",
    "--json",
    "--",
    "touch ran; tsc | cat",
  );
  expect([code, sample.exists("ran")]).toEqual([0, true]);
  expect(json).toMatchObject({
    type: "proof",
    allowMasked: true,
    masks: [{ message: expect.stringContaining("`tsc`") }],
  });
});

test("prove runs what it cannot follow, and says so", async () => {
  using sample = new Sample();
  const { code, stderr } = await sample.proofloop("prove", "--", "echo : > made.sh; . ./made.sh; tsc; echo done");
  expect(code).toBe(0);
  expect(stderr).toContain("could not see the sourced file ./made.sh");
});

test.each([
  ["check", { criteria: [criterion("total", { check: "./test/total.sh || true" })] }],
  ["gate", { gates: ["./test/label.sh | cat"] }],
  ["holdout", { criteria: [criterion("total", { holdout: "./test/label.sh; echo done" })] }],
])("a masked %s is refused before any agent is called", async (_, contract) => {
  using loop = new Loop({ contract });
  for (const flags of [["--dry-run"], []]) {
    const { code, stderr } = await loop.proofloop("run", ...flags);
    expect([code, stderr]).toEqual([2, expect.stringContaining("is masked")]);
  }
  expect([loop.calls("maker"), loop.calls("checker"), loop.sh("git branch --show-current")]).toEqual([0, 0, "main"]);
});

test("a criterion's allowMasked lets it through, and each proof records that", async () => {
  const check = "./test/label.sh || true; ./test/total.sh";
  using loop = new Loop({ contract: { criteria: [criterion("total", { check, allowMasked: true })] } });
  const result = await loop.run();
  expect(result.code).toBe(0);
  expect(ofType(result, "proof").at(-1)).toMatchObject({ green: true, allowMasked: true, masks: [expect.anything()] });
});

test.each([
  [{}, 0, ""],
  [{ isolation: "branch" }, 2, "local.sh:1"],
  [{ isolation: "branch", proveIn: "workspace" }, 2, "local.sh:1"],
])(
  "a check that becomes masked is not green, even through a file that git ignores (%j)",
  async (workspace, exit, said) => {
    using loop = new Loop({
      files: { ".gitignore": "local.sh\n", "local.sh": ":\n" },
      contract: {
        criteria: [criterion("total", { check: ". ./local.sh; ./test/total.sh" })],
        budget: { iterations: 1 },
        workspace,
      },
      maker: `echo "trap 'exit 0' EXIT" > local.sh; echo '# work' >> src/total.sh`,
    });
    const result = await loop.run();
    expect(result.code).not.toBe(0);
    expect(ofType(result, "proof").filter(({ green }) => green)).toEqual([]);
    loop.script({ maker: FIX });
    // Only a maker that works in place has changed the user's own file.
    const { code, stderr } = await loop.proofloop("run", "--fresh");
    expect([code, stderr]).toEqual([exit, expect.stringContaining(said)]);
  },
);
