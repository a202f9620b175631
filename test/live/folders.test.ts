// What the run, `status` and the report say of the loop's folders, and of a user who works beside it.
import { describe, expect, test } from "bun:test";
import { criterion, FIX, IN_PLACE, Loop, UNCONFINED, WANDER } from "../support/loop.ts";

const IN_CHECKOUT = 'cd "$BOX/../project"';
const ONCE = { budget: { iterations: 1 } };

const printed = async (loop: Loop, ...args: string[]): Promise<string> => (await loop.proofloop(...args)).stdout;

/** The steps of the report's timeline, one a line. */
async function timelineOf(loop: Loop): Promise<string> {
  const { timeline } = (await loop.proofloop("report", "--json")).json;
  return timeline.flatMap(({ steps }) => steps.map(({ label, text }) => `${label}: ${text}`)).join("\n");
}

describe.concurrent("the views", () => {
  test("say what the loop took from the checkout, and what it could not", async () => {
    using loop = new Loop({ files: { ".gitignore": "data\n", "data/rows": "1\n" } });
    loop.sh("for n in 1 2 3 4 5 6 7 8 9 10 11 12; do touch note-$n; done; mkfifo data/pipe");
    const run = await printed(loop, "run");
    expect(run).toMatch(/Your uncommitted work is the branch's first commit: note-1, .* and 2 more\.\n/);
    expect(run).toContain("  copied    1 ignored file (2 B) into the proof folder\n");
    expect(run).toContain("  left out  1 ignored file that cannot be copied: data/pipe\n");
    const first = loop.sh("git rev-parse proofloop/loop^").slice(0, 8);
    expect(await printed(loop, "report", "--format", "markdown")).toContain(
      `It builds on your uncommitted work, which is the commit \`${first}\`: note-1, `,
    );
    expect(await timelineOf(loop)).toContain("left out: 1 ignored file");

    await loop.run("--fresh", "--committed");
    expect(await printed(loop, "report", "--format", "markdown")).not.toContain("uncommitted");
  });

  test("advise a merge that works beside uncommitted work, and none once it is done", async () => {
    using loop = new Loop();
    loop.write({ notes: "mine\n" });
    expect(await printed(loop, "run")).toContain("then `proofloop merge`.");
    expect(await printed(loop, "merge")).toContain("kept out of the commits: notes");
    for (const command of ["run", "status"]) expect(await printed(loop, command)).toMatch(/Next: See the evidence/);
  });

  test("name the command that shows unlanded work, unless the checkout holds it", async () => {
    using loop = new Loop({ maker: WANDER, contract: ONCE });
    for (const command of ["run", "status"]) {
      const [, diff] = /^Not landed: `(git diff \w+ \w+)`/m.exec(await printed(loop, command));
      expect(loop.sh(diff)).toContain("+total() { echo wrong-1; }");
    }
    using inPlace = new Loop({ maker: WANDER, contract: { ...ONCE, ...IN_PLACE } });
    expect(await printed(inPlace, "run")).not.toContain("Not landed");
  });

  test("name shelved work while it waits, and no longer once it is taken up", async () => {
    using loop = new Loop({
      maker: `case $N in 1) echo half > half; echo '{"blocked": "Which?"}';; 2) touch other;; *) ${FIX};; esac`,
      contract: { criteria: [criterion("total"), criterion("other", { check: "test -f other" })] },
    });
    const [, ref] = /shelved +the unfinished work on total, until its next turn: (\S+)/.exec(
      await printed(loop, "run"),
    );
    expect(loop.sh(`git show ${ref}:half`)).toBe("half");
    expect(await printed(loop, "status")).toContain(`its unfinished work is shelved as ${ref}`);
    expect((await loop.status()).criteria.map(({ shelved }) => shelved)).toEqual([ref, undefined]);
    expect(await printed(loop, "report", "--format", "markdown")).toContain(`next turn, as \`${ref}\``);

    expect(await printed(loop, "answer", "That one")).toContain("Iteration 3 of 6: total, from its shelved work\n");
    expect(await printed(loop, "status")).not.toContain("shelved");
    expect(await printed(loop, "report", "--format", "markdown")).not.toContain("set aside");
  });

  test("say what a changed contract does to the run, and to the next one", async () => {
    const lower = `sed 's/"iterations":6/"iterations":2,"time":"1h"/' loop-contract.md > t; mv t loop-contract.md`;
    using loop = new Loop({
      contract: UNCONFINED,
      maker: `${WANDER}; ${IN_CHECKOUT}; if [ $N = 1 ]; then ${lower}; else echo More. >> loop-contract.md; fi`,
    });
    const run = await printed(loop, "run");
    for (const text of [run, await timelineOf(loop)])
      expect(text).toMatch(/contract:? +lowered budget.iterations to 2, budget.time to 1h\n.*contract:? +was edited/s);
    for (const text of [run, await printed(loop, "status")])
      expect(text).toMatch(/Next: .*`proofloop run --accept-contract`/s);
  });

  test("say that a person moved the branch, and that their checkout stays behind", async () => {
    const commit = `git checkout -q proofloop/loop; git commit -qm mine --allow-empty`;
    using loop = new Loop({
      contract: UNCONFINED,
      maker: `if [ $N = 1 ]; then ${WANDER}; ${IN_CHECKOUT}; ${commit}; else ${FIX}; fi`,
    });
    const run = await printed(loop, "run");
    for (const text of [run, await timelineOf(loop)]) {
      expect(text).toContain(`proofloop/loop has moved to ${loop.sh("git rev-parse HEAD").slice(0, 8)}`);
      expect(text).toContain(`${loop.dir} had proofloop/loop checked out, and stays at that commit`);
    }
  });
});
