import { expect, test } from "bun:test";
import { loopAt } from "./clis.ts";
import { modelServer } from "./model-server.ts";

test("Claude Code calls a new server that has no Node on its PATH", async () => {
  const turns = ["count_words", "path"].map((name) => ({ tool: `mcp__notes__${name}`, input: { text: "a b c" } }));
  using server = modelServer((request) => (request.tools?.length && turns.shift()) || { text: "Done." });
  using loop = loopAt(server, {});
  await loop.proofloop("tools", "new", "notes");
  const settings = JSON.parse(loop.read(".mcp.json"));
  settings.mcpServers.notes.env = { PATH: loop.box };
  const path = 'export default { path: { description: "Its PATH", run: () => "PATH=" + process.env.PATH + ";" },';
  loop.write({
    ".mcp.json": JSON.stringify(settings),
    "mcp/notes.ts": loop.read("mcp/notes.ts").replace("export default {", path),
  });

  const command = ["claude", "-p", "Count.", "--model", "claude-sonnet-4-6", "--allowedTools", "mcp__notes"];
  const claude = Bun.spawn(command, { cwd: loop.dir, env: loop.env, stdout: "ignore" });
  expect(await claude.exited).toBe(0);
  const results = server.requests
    .flatMap(({ messages }) => messages.flatMap(({ content }) => content))
    .filter(({ type }) => type === "tool_result");
  expect(JSON.stringify(results)).toContain('{\\"words\\":3}');
  expect(JSON.stringify(results)).toContain(`PATH=${loop.box};`);
});
