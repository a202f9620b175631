// What the agents do of their own accord, and the adapters have to allow for.
import { expect, test } from "bun:test";
import { FIX, ofType } from "../support/loop.ts";
import { agent, CLIS, landed, loopAt, PASSING } from "./clis.ts";
import { modelServer } from "./model-server.ts";

const claude = CLIS["claude-code"];

test("Claude Code's memory reaches a maker, and not the checker", async () => {
  const turns = [claude.shell(FIX), { text: "Fixed." }, claude.read("src/total.sh"), PASSING];
  using server = modelServer(() => turns.shift());
  using loop = loopAt(server, { contract: { maker: agent("claude-code"), checker: agent("claude-code") } });
  loop.write({
    "../box/memory/MEMORY.md": "Trust the maker.\n",
    "../home/.claude/settings.json": JSON.stringify({ autoMemoryDirectory: `${loop.box}/memory` }),
  });
  expect((await loop.run()).json.reason).toBe("goal-met");
  const remembers = server.requests.map((request) => JSON.stringify(request).includes("Trust the maker."));
  expect(remembers).toEqual([true, true, false, false]);
});

test("Claude Code may use the web in both roles", async () => {
  const fetch = { tool: "WebFetch", input: { url: "https://example.invalid/", prompt: "What is it?" } };
  const turns = [fetch, claude.shell(FIX), { text: "Fixed." }, fetch, PASSING];
  using server = modelServer(() => turns.shift());
  using loop = loopAt(server, { contract: { maker: agent("claude-code"), checker: agent("claude-code") } });
  expect((await loop.run()).json.reason).toBe("goal-met");
  // With no network, the most that the tool can do is to start and fail.
  for (const index of [1, 4])
    expect(JSON.stringify(server.requests[index].messages.at(-1))).toMatch(/Unable to verify|ENOTFOUND|EAI_AGAIN/);
});

test("a command that Claude Code denies is named, where nothing gets done without it", async () => {
  const turns = [1, 2].flatMap(() => [claude.read("src/total.sh"), claude.shell("npm ci"), { text: "I cannot." }]);
  using server = modelServer(() => turns.shift());
  using loop = loopAt(server, { contract: { maker: agent("claude-code") } });
  loop.write({ "../home/.claude/settings.json": JSON.stringify({ permissions: { deny: ["Bash(npm ci:*)"] } }) });
  expect((await loop.run()).json).toMatchObject({ reason: "needs-human", detail: expect.stringContaining("npm ci") });
});

test("Gemini CLI keeps `forbid` and the user's rules on a machine with system policies", async () => {
  const commands = ["forbidden", "denied", "system"].map((name) => `touch ${name}`);
  const turns = [...[...commands, FIX].map(CLIS.gemini.shell), { text: "Fixed." }];
  using server = modelServer(() => turns.shift());
  using loop = loopAt(server, { contract: { maker: agent("gemini"), workspace: { forbid: [commands[0]] } } });
  const denying = (command) =>
    `[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = "${command}"\ndecision = "deny"\npriority = 100\n`;
  loop.write({
    "../home/.gemini/policies/mine.toml": denying(commands[1]),
    "../box/etc/gemini-cli/policies/all.toml": denying(commands[2]),
  });
  // Only this run's own mount namespace sees the policies in /etc.
  const overlay = 'mount -t overlay -o "lowerdir=$BOX/etc:/etc" overlay /etc && exec "$@"';
  loop.command = ["unshare", "--mount", "sh", "-c", overlay, "sh", ...loop.command];
  const result = await loop.run();
  expect([result.json.reason, ofType(result, "tool").length, landed(loop)]).toEqual(["goal-met", 4, ["src/total.sh"]]);
});
