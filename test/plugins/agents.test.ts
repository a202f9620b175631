import { describe, expect, test } from "bun:test";
import { criterion, FIX, Loop, ofType } from "../support/loop.ts";
import { FAULTS, plugin } from "../support/plugins.ts";

const LAUNCH = "launch: ({ command, prompt }) => ({ command, stdin: prompt })";
const ECHO = 'reader: () => (line) => [{ type: "reply", text: line }]';
const RUBRIC = 'rubrics: [{ name: "money", questions: ["Are cents ever lost?"] }]';

async function loopWith(members, options = {}, contract = {}) {
  const loop = new Loop(options);
  loop.write({ "../box/p.ts": plugin("outside", `agents: [{ name: "judge", ${members} }], ${RUBRIC}`) });
  loop.contract({
    criteria: [criterion("total", { rubric: "money" })],
    checker: { agent: "judge", command: [`${loop.box}/checker`] },
    ...contract,
  });
  const added = await loop.proofloop("plugin", "add", "../box/p.ts", "--json");
  return Object.assign(loop, { hash: added.json.hash });
}

describe.concurrent("an outside adapter", () => {
  test("and rubric are used, and the ledger has their plugin once", async () => {
    using loop = await loopWith(`${LAUNCH}, ${ECHO}`);
    const result = await loop.run();
    expect(result.json.reason).toBe("goal-met");
    expect(loop.prompt("checker", 1)).toContain("Are cents ever lost?");
    expect(ofType(result, "run-started")[0].plugins.filter(({ name }) => name !== "built-in")).toEqual([
      { name: "outside", version: "1.2.3", hash: loop.hash },
    ]);
  });

  test.each([
    [false, "true"],
    [true, "false"],
  ])("as a checker where production is %p gets mayRun: %s", async (production, mayRun) => {
    const launch = "launch: ({ command, mayRun }) => ({ command, stdin: String(mayRun) })";
    const reader = `reader: ({ mayRun }) => (line) => [{ type: "tool", name: String(mayRun) }, { type: "reply", text: line }]`;
    using loop = await loopWith(`${launch}, ${reader}`, {}, { production });
    const result = await loop.run();
    expect([result.json.reason, loop.prompt("checker", 1)]).toEqual(["goal-met", mayRun]);
    expect(ofType(result, "tool")).toMatchObject([{ role: "checker", name: mayRun }]);
  });

  test("can be the agent itself, and is given the verdict's schema", async () => {
    const launch =
      "launch: ({ main, command, replySchema }) => ({ command: main, stdin: JSON.stringify({ command, replySchema }) })";
    const main = `async main({ input, run, print }) {
      const { command, replySchema } = JSON.parse(input);
      if (replySchema.properties.verdict) await print((await run(command, 60000)).output.trim());
    }`;
    using loop = await loopWith(`${launch}, ${ECHO}, ${main}`);
    expect([(await loop.run()).json.reason, loop.calls("checker")]).toEqual(["goal-met", 1]);
  });

  const afterPass = (body) => [
    `reader: () => Object.assign((line) => [{ type: "reply", text: line }], { end() { ${body} } })`,
    `async converse(agent) { await agent.emit({ type: "reply", text: await agent.read() }); await agent.emit((await (() => { ${body} })())); }`,
  ];
  const cases = FAULTS.filter(([name]) => /^(throws|exits|spins|returns nonsense)$/.test(name)).flatMap(
    ([name, body, message]) =>
      afterPass(body).map((member) => [member.match(/reader|converse/)[0], name, member, message]),
  );
  test.each(cases)("whose %s %s after a passing reply gives no verdict", async (_, name, member, message) => {
    const env = { PROOFLOOP_PLUGIN_TIMEOUT: name === "spins" ? "4s" : "1m" };
    using loop = await loopWith(`${LAUNCH}, ${member}`, { env });
    const result = await loop.run();
    expect([result.json.reason, ofType(result, "verdict")]).toEqual(["needs-human", []]);
    expect(result.json.detail).toContain("plugin outside");
    expect(result.json.detail).toMatch(message);
  });

  test("with a nonsensical launch is refused before any agent is paid", async () => {
    using loop = await loopWith(`launch: () => ({ command: "judge" }), ${ECHO}`);
    const { code, stderr } = await loop.proofloop("run");
    expect([code, loop.calls("maker")]).toEqual([2, 0]);
    expect(stderr).toMatch(/plugin outside.*command/);
  });

  test("that the maker rewrites is not run, then or later", async () => {
    using loop = await loopWith(`${LAUNCH}, ${ECHO}`, { maker: `${FIX}; echo "// mine" >> "$BOX/p.ts"` });
    for (const result of [await loop.run(), await loop.run()]) {
      expect(result.stdout + result.stderr).toContain("has changed since it was added");
      expect([result.code === 0, loop.calls("checker")]).toEqual([false, 0]);
    }
  });
});
