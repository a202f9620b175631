// Kills the runner at seeded random moments. CRASHES=200 is the long form.
import { expect, test } from "bun:test";
import fc from "fast-check";
import { criterion, FIX, Loop, ofType, WANDER } from "../support/loop.ts";
import { isAlive, until } from "../support/project.ts";

const CRASHES = Number(process.env.CRASHES ?? 12);
const LESSON = `echo '{"learned": [{"problem": "The total left out the quantity", "worked": "Multiply"}]}'`;
const MAKER = `echo $$ >> "$BOX/pids"; echo $PROOFLOOP_ITERATION >> "$BOX/seen"; sleep 0.02
case $N in 1) ${WANDER};; 2) ${FIX}; rm src/label.sh; git commit -qam cheat;; *) ${FIX}; ${LESSON};; esac`;
const files = {
  ".gitignore": ".env\nready\n",
  "check.sh": "#!/bin/sh\nset -e\ntest -e .env\ntest -e ready\n./test/total.sh\n",
};
const contract = (isolation) => ({
  criteria: [criterion("total", { check: "./check.sh" })],
  workspace: { isolation, protect: ["src/label.sh"], setup: "touch ready" },
  budget: { iterations: 9, stall: 9 },
});

// A moment is a number of events, then a delay, so that the kills cover the whole run however fast the machine is.
const moments = fc.sample(fc.noBias(fc.tuple(fc.constantFrom("worktree", "branch"), fc.nat(36), fc.nat(60))), {
  seed: 6,
  numRuns: CRASHES,
});

test.concurrent.each(moments)(
  "with isolation %s, killed after %d events and %d ms",
  async (isolation, events, delay) => {
    using loop = new Loop({ maker: MAKER, contract: contract(isolation), files });
    loop.write({ ".env": "PORT=1\n", ".git/hooks/pre-commit": "#!/bin/sh\ntest -e .env\n" });
    loop.write({ "../box/pids": "", "../box/seen": "" });
    const { child, done } = loop.start(["run", "--json"]);
    let seen = 0;
    const consider = (chunk) => {
      seen += chunk.split("\n").length - 1;
      if (seen >= events) setTimeout(() => child.kill("SIGKILL"), delay);
    };
    child.stdout.on("data", consider);
    consider("");
    await done;
    const lines = (name) => loop.read(`../box/${name}`).split("\n").filter(Boolean);
    await until(() => !lines("pids").some(isAlive), "the agents to end");
    expect((await loop.proofloop("ledger", "verify")).code).toBe(0);

    const result = await loop.run();
    expect([result.stderr, result.json?.detail]).toEqual(["", "1 criterion proven and verified."]);
    expect(
      loop.sh("git status --porcelain; cat .env; git diff --name-only main proofloop/loop -- . ':!LEARNINGS.md'"),
    ).toBe("PORT=1\nsrc/total.sh");
    expect(loop.inClone("./test/total.sh; cat LEARNINGS.md 2>/dev/null | grep -c Multiply || true")).toMatch(/^[01]$/);
    expect(loop.sh("git branch --show-current")).toBe(isolation === "branch" ? "proofloop/loop" : "main");
    const ledger = {
      events: loop
        .read(".proofloop/loop/ledger.jsonl")
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line)),
    };
    const commits = [...ofType(ledger, "landed"), ...ofType(ledger, "bookkeeping")].map(({ commit }) => commit);
    expect(commits).toEqual(loop.sh("git rev-list --reverse main..proofloop/loop").split("\n"));
    const numbers = (type) => ofType(ledger, type).map(({ iteration }) => iteration);
    const expected = Array.from({ length: (await loop.status()).iterations }, (_, index) => index + 1);
    expect([numbers("iteration-started"), numbers("iteration-ended")]).toEqual([expected, expected]);
    expect(lines("seen").map(Number)).toEqual(expected.filter((iteration) => lines("seen").includes(`${iteration}`)));
    expect((await loop.proofloop("ledger", "verify")).code).toBe(0);
  },
);
