import { describe, expect, test } from "bun:test";
import { spawn } from "node:child_process";
import { FIX } from "../support/loop.ts";
import { CLIS, loopAt } from "./clis.ts";
import { modelServer } from "./model-server.ts";

const COMMANDS = {
  "claude-code": [
    "claude",
    "-p",
    "--model",
    "claude-sonnet-4-6",
    "--permission-mode",
    "acceptEdits",
    "--allowedTools",
    "Bash",
  ],
  codex: ["codex", "exec", "-m", "gpt-5.5", "-s", "workspace-write", "--dangerously-bypass-hook-trust"],
};

async function integrate(name, loop) {
  await loop.proofloop("integrate", name, "--write");
  loop.sh("git add -A; git commit -qm hook");
  const config = "../home/.codex/config.toml";
  loop.write({ [config]: `${loop.read(config)}[projects.${JSON.stringify(loop.dir)}]\ntrust_level = "trusted"\n` });
}

/** Lets the real CLI work in a project that `integrate` has set up. */
async function converse(name, loop, prompt = "Make the total right, with Proofloop.") {
  if (!loop.exists(".claude") && !loop.exists(".codex")) await integrate(name, loop);
  const [program, ...args] = COMMANDS[name];
  const child = spawn(program, args, { cwd: loop.dir, env: loop.env, stdio: ["pipe", "ignore", "ignore"] });
  child.stdin.end(prompt);
  await new Promise((done) => child.on("close", done));
  return loop.status();
}

describe.each(Object.keys(COMMANDS))("the Stop hook in %s", (name) => {
  test("holds it while the check is red, and releases it once verified", async () => {
    const turns = [{ text: "All done." }, CLIS[name].shell(FIX), { text: "Fixed." }];
    using server = modelServer(() => turns.shift());
    using loop = loopAt(server, {});
    expect([(await converse(name, loop)).reason, server.requests.length, loop.calls("checker")]).toEqual([
      "goal-met",
      3,
      1,
    ]);
    expect(JSON.stringify(server.requests[1])).toContain("wanted 750, got 250");
  });

  test("lets a session go that only reads, and holds one that changes a file unasked", async () => {
    const { shell } = CLIS[name];
    const turns = [shell("cat src/total.sh"), { text: "It prints the price." }];
    using server = modelServer(() => turns.shift());
    using loop = loopAt(server, {});
    await integrate(name, loop);
    loop.sh("echo '# Somebody is at work.' >> src/label.sh; sleep 0.5");
    await converse(name, loop, "What does the total do?");
    expect([server.requests.length, loop.exists(".proofloop/loop/ledger.jsonl")]).toEqual([2, false]);

    turns.push(shell("echo >> src/total.sh"), { text: "All done." }, shell(FIX), { text: "Fixed." });
    expect([(await converse(name, loop, "Make the total right.")).reason, turns]).toEqual(["goal-met", []]);
  });

  test.if(name === "claude-code")("waits for a background task, at no cost", async () => {
    const background = { tool: "Bash", input: { command: `sleep 3; ${FIX}`, run_in_background: true } };
    const turns = [background, { text: "Waiting." }, { text: "Fixed." }];
    using server = modelServer(() => turns.shift());
    using loop = loopAt(server, { contract: { budget: { iterations: 1 } } });
    expect((await converse(name, loop)).reason).toBe("goal-met");
    expect(JSON.stringify(server.requests)).not.toContain("wanted 750, got 250");
  });

  test("releases it when the budget ends", async () => {
    using server = modelServer(() => ({ text: "All done." }));
    using loop = loopAt(server, { contract: { budget: { iterations: 2, stall: 9 } } });
    expect([(await converse(name, loop)).reason, server.requests.length]).toEqual(["budget", 3]);
  });
});
