// A project's own settings count in the loop's folders where they count in the user's checkout, and only there.
import { expect, test } from "bun:test";
import { FIX } from "../support/loop.ts";
import { agent, CLIS, landed, loopAt, PASSING } from "./clis.ts";
import { modelServer } from "./model-server.ts";

const CODEX_CONFIG = "../home/.codex/config.toml";

const trust = (loop) =>
  loop.write({
    "../home/.claude.json": JSON.stringify({ projects: { [loop.dir]: { hasTrustDialogAccepted: true } } }),
    "../home/.gemini/trustedFolders.json": JSON.stringify({ [loop.dir]: "TRUST_FOLDER" }),
    [CODEX_CONFIG]: `${loop.read(CODEX_CONFIG)}[projects.${JSON.stringify(loop.dir)}]\ntrust_level = "trusted"\n`,
  });

test.each([
  ["claude-code", true, "mcp__notes__count_words", ["3"]],
  ["claude-code", false, "mcp__notes__count_words", []],
  ["gemini", true, "mcp_notes_count_words", ["3"]],
  ["gemini", false, "mcp_notes_count_words", []],
  // opencode asks for no trust.
  ["opencode", false, "notes_count_words", ["3"]],
])(
  "%s, trusted: %p: the project's MCP server answers no checker, and a maker only with trust",
  async (name, trusted, tool, counts) => {
    const { shell, read } = CLIS[name];
    const count = (text) => ({ tool, input: { text } });
    const turns = [count("the maker asks"), shell(FIX), { text: "Fixed." }];
    turns.push(count("the checker asks too"), read("src/total.sh"), PASSING);
    using server = modelServer(() => turns.shift());
    using loop = loopAt(server, {
      files: { ".claude/settings.json": JSON.stringify({ permissions: { allow: ["mcp__notes"] } }) },
      contract: { maker: agent(name), checker: agent(name), budget: { iterations: 1 } },
    });
    await loop.proofloop("tools", "new", "notes", "--agent", name);
    loop.sh("git add -A; git commit -qm notes");
    if (trusted) trust(loop);

    expect([(await loop.run()).json.reason, turns]).toEqual(["goal-met", []]);
    expect(landed(loop)).toEqual(["src/total.sh"]);
    const answers = JSON.stringify(server.requests).matchAll(/words\\+":(\d)/g);
    expect([...new Set([...answers].map(([, words]) => words))]).toEqual(counts);
  },
);

test.each([
  [true, ["src/total.sh"]],
  [false, ["denied", "src/total.sh"]],
])("codex, trusted: %p: the project's rules hold only with trust, and no trust is saved", async (trusted, files) => {
  const turns = [CLIS.codex.shell("touch denied"), CLIS.codex.shell(FIX), { text: "Fixed." }];
  using server = modelServer(() => turns.shift());
  using loop = loopAt(server, {
    files: { ".codex/rules/team.rules": 'prefix_rule(pattern = ["touch", "denied"], decision = "forbidden")\n' },
    contract: { maker: agent("codex"), budget: { iterations: 1 } },
  });
  if (trusted) trust(loop);
  const config = loop.read(CODEX_CONFIG);

  expect((await loop.run()).json.reason).toBe("goal-met");
  expect([landed(loop), loop.read(CODEX_CONFIG)]).toEqual([files, config]);
});
