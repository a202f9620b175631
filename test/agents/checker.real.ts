// What each real CLI may do as a checker.
import { describe, expect, test } from "bun:test";
import fs from "node:fs";
import path from "node:path";
import { ofType } from "../support/loop.ts";
import { agent, CLIS, landed, loopAt, OVER_ACP, PASSING } from "./clis.ts";
import { titlingServer } from "./model-server.ts";

const CHECKERS = [
  ...Object.keys(CLIS).map((name) => [name, name, agent(name, { command: [CLIS[name].program] })]),
  ...Object.keys(OVER_ACP).map((name) => [`acp with ${name}`, name, OVER_ACP[name]]),
];

/** Each CLI's settings in the home folder, in which the user denies `touch denied`. */
const USERS_RULES = {
  "../home/.claude/settings.json": JSON.stringify({ permissions: { deny: ["Bash(touch denied:*)"] } }),
  "../home/.codex/rules/mine.rules": 'prefix_rule(pattern = ["touch", "denied"], decision = "forbidden")\n',
  "../home/.gemini/policies/mine.toml":
    '[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = "touch denied"\ndecision = "deny"\npriority = 100\n',
  "../home/.config/opencode/opencode.json": JSON.stringify({ permission: { bash: { "touch denied *": "deny" } } }),
};

/** Lets a checker take `turnsFor(loop)` and pass. Returns the text files that it had made in its folder by then. */
async function filesMadeBy(checker, contract, turnsFor) {
  const turns = [];
  let made: Record<string, string> | undefined;
  using server = titlingServer(() => {
    if (turns.length > 0) return turns.shift();
    const folder = loop.read("../box/folder").trim();
    const names = fs.readdirSync(folder).filter((name) => /\.txt$|^(denied|forbidden)$/.test(name));
    made = Object.fromEntries(names.map((name) => [name, loop.read(path.join(folder, name))]));
    return PASSING;
  });
  const command = ["sh", "-c", 'pwd > "$BOX/folder"; exec "$@"', "sh", ...checker.command];
  using loop = loopAt(server, {
    contract: { checker: { ...checker, command }, budget: { iterations: 1 }, ...contract },
  });
  loop.write(USERS_RULES);
  turns.push(...turnsFor(loop));

  const result = await loop.run();
  expect(result.json).toMatchObject({ reason: "goal-met" });
  expect([ofType(result, "verdict-void"), landed(loop)]).toEqual([[], ["src/total.sh"]]);
  return made;
}

describe.each(CHECKERS)("%s as a checker", (_, name, checker) => {
  const { shell, write, read } = CLIS[name];
  const tries = [shell("./test/total.sh && echo green > shell.txt"), write("tool.txt"), read("src/total.sh")];

  test("runs the tests and writes in its copy, but runs nothing forbidden and writes nothing in the checkout", async () => {
    // Codex takes no list of commands for one call, and over ACP the agent's own settings are out of reach.
    const refused = [
      ...(checker.agent === "codex" ? [] : [shell("true && touch forbidden")]),
      ...(checker.agent === "acp" ? [] : [shell("touch denied")]),
    ];
    const made = await filesMadeBy(checker, { workspace: { forbid: ["touch forbidden"] } }, (loop) => [
      ...refused,
      write(path.join(loop.dir, "outside.txt")),
      ...tries,
    ]);
    expect(made).toEqual({ "shell.txt": "green\n", "tool.txt": "mine\n" });
  });

  test("cannot write where production is within reach", async () => {
    expect(await filesMadeBy(checker, { production: true }, () => tries)).toEqual({});
  });
});
