import { describe, expect, test } from "bun:test";
import { afterTrials, trialOf } from "../../src/setup/trial.ts";
import { converse, KEYS, Shop } from "./support.ts";

const TAP = 'echo "TAP version 13"; echo "ok 1 a"; echo "not ok 2 b"; echo "1..2"';
/** `npm test` ranks first and cannot run. The script runs its tests, and one of them fails. */
const TWO_WAYS = {
  withContract: false,
  files: {
    "package.json": JSON.stringify({ scripts: { test: "mocha" } }),
    "test.sh": `#!/bin/sh\ntouch ran\nexec bats test\n`,
  },
  programs: { npm: "#!/bin/sh\nexec mocha\n", bats: `#!/bin/sh\n${TAP}; exit 1\n` },
};
const init = (shop, ...flags) => shop.proofloop("init", "--yes", "--json", "--goal", "A", ...shop.agents, ...flags);

describe.concurrent("init --try", () => {
  test.each([true, false])("takes the check that runs, and leaves no trace of it (git: %p)", async (git) => {
    using shop = new Shop({ ...TWO_WAYS, git });
    expect((await init(shop, "--try")).json).toMatchObject({
      gates: ["./test.sh"],
      trials: [
        { command: "npm test", outcome: "unusable" },
        { command: "./test.sh", outcome: "fails" },
      ],
    });
    expect(shop.exists("ran")).toBe(false);
  });

  test("nothing is tried without leave", async () => {
    using shop = new Shop(TWO_WAYS);
    const { json } = await init(shop);
    expect([json.gates, json.trials]).toEqual([["npm test"], undefined]);
  });

  test("the interview asks for leave", async () => {
    using shop = new Shop(TWO_WAYS);
    const steps = [
      ["scratch copy, to see", "y"],
      ["./test.sh` runs its tests"],
      ["How will a machine know", KEYS.interrupt],
    ];
    const { screen } = await converse(shop, ["init"], steps);
    expect(screen).toMatch(/test\.sh fails now.*npm test fails now/s);
  });
});

test.each([
  [{ green: true }, "b"],
  [{ problem: "timeout" }, "b"],
  [{ tests: { passed: 0, failed: 2 } }, "b"],
  [{ tests: { passed: 0, failed: 2 }, broken: 2 }, "a"],
  [{ problem: "no-tests" }, "a"],
  [{}, "a"],
])("after an unclear first check, a second that gives %j leaves %s first", (result, first) => {
  const trials = [trialOf({ command: "a" }), trialOf({ command: "b", ...result })];
  expect(afterTrials([{ command: "a" }, { command: "b" }], trials)[0].command).toBe(first);
});
