import { describe, expect, test } from "bun:test";
import { isAllowed } from "../../plugins/agents/acp-permission.ts";
import { Loop, ofType } from "../support/loop.ts";
import { isAlive } from "../support/project.ts";

/** An agent in sh that opens a session, and then runs `turn` with the prompt's id in `$id`. */
const speaker = (turn) => `#!/bin/sh
echo $$ > "$BOX/pid"; echo "Welcome to the agent"
next() { read -r line; id=$(printf %s "$line" | grep -o '"id":[0-9]*' | head -n1); }
answer() { echo "{\\"jsonrpc\\":\\"2.0\\",$id,$1}"; }
next; answer '"result":{"protocolVersion":1}'
next; answer '"result":{"sessionId":"s"}'
next; ${turn}
`;

async function firstCall(turn, settings = {}, budget = {}) {
  using loop = new Loop();
  loop.write({ "../box/speaker": speaker(turn) });
  const maker = { agent: "acp", command: [`${loop.box}/speaker`], ...settings };
  loop.contract({ maker, budget: { iterations: 1, ...budget } });
  const result = await loop.run();
  expect(isAlive(loop.read("../box/pid"))).toBe(false);
  return { ...ofType(result, "call-ended")[0], reason: result.json.reason };
}

describe.concurrent("the acp adapter", () => {
  test.each([
    [`answer '"error":{"code":-32000,"message":"Log in"}'; sleep 600`, "authentication", "Log in"],
    [`answer '"result":{"stopReason":"max_tokens"}'`, "overflow", "max_tokens"],
    ['echo "out of cheese" >&2; exit 0', "other", "out of cheese"],
  ])("classifies `%s`", async (turn, kind, message) => {
    expect((await firstCall(turn)).failure).toMatchObject({ kind, message: expect.stringContaining(message) });
  });

  test("ends an agent that lingers after its turn, and takes that for no failure", async () => {
    const call = await firstCall(`answer '"result":{"stopReason":"end_turn"}'; sleep 600`);
    expect([call.ended, call.exit, call.failure]).toEqual(["exited", 0, undefined]);
  });

  test("ends an agent that never answers at the deadline", async () => {
    const call = await firstCall("sleep 600", {}, { iterationTime: "3s" });
    expect([call.ended, call.failure]).toEqual(["timeout", undefined]);
  });

  test("does not run another model than the contract's", async () => {
    const call = await firstCall("sleep 600", { model: "cheap" });
    expect([call.reason, call.failure.message]).toEqual(["needs-human", expect.stringContaining("no choice of model")]);
  });

  test.each([
    ["maker", { kind: "edit", title: "git push" }, true],
    ["maker", { kind: "execute", title: "grep -r 'git push' docs" }, true],
    ["maker", { kind: "execute", title: "npm test && git  push origin" }, false],
    ["maker", { kind: "execute", title: "Shell", rawInput: { command: ["bash", "-lc", "git push"] } }, false],
    ["checker", { kind: "search" }, true],
    ["checker", { kind: "execute", title: "ls" }, false],
    ["checker", { kind: "switch_mode" }, false],
    ["checker", {}, false],
  ])("a %s that asks for %j gets %p", (role, toolCall, allowed) => {
    expect(isAllowed(toolCall, { role, forbid: ["git push"] })).toBe(allowed);
  });

  test.each([
    [{ kind: "read" }, true],
    [{ kind: "execute", title: "npm test" }, true],
    [{ kind: "execute", title: "npm test && git push" }, false],
    [{ kind: "edit", locations: [{ path: "/copy/try.js" }, { path: "..notes" }] }, true],
    [{ kind: "edit", locations: [{ path: "/copy-of-another/try.js" }] }, false],
    [{ kind: "move", locations: [{ path: "/copy/try.js" }, { path: "../try.js" }] }, false],
    [{ kind: "switch_mode" }, false],
    [{}, false],
  ])("a checker that may run and asks for %j gets %p", (toolCall, allowed) => {
    const rules = { role: "checker", mayRun: true, directory: "/copy", forbid: ["git push"] };
    expect(isAllowed(toolCall, rules)).toBe(allowed);
  });
});
