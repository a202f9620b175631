import { expect, test } from "bun:test";
import fs from "node:fs";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { BINARY, isAlive, Project, ROOT } from "../support/project.ts";

const withServers = (mcpServers, more = {}) => new Project({ ".mcp.json": JSON.stringify({ mcpServers }), ...more });

test.each(["legacy", "auto"])("a new server answers the official client (%s), with an empty PATH", async (mode) => {
  using project = new Project();
  await project.proofloop("tools", "new", "notes");
  const { notes } = JSON.parse(project.read(".mcp.json")).mcpServers;
  const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });
  const env = { PATH: project.box, HOME: project.env.HOME };
  await client.connect(new StdioClientTransport({ ...notes, cwd: `${project.dir}/mcp`, env }));
  const result = await client
    .callTool({ name: "count_words", arguments: { text: "a b c" } })
    .finally(() => client.close());
  expect(result.content).toEqual([{ type: "text", text: '{"words":3}' }]);
});

test("the page's commands print what it says", () => {
  using project = new Project();
  const page = fs.readFileSync(`${ROOT}/docs/tools.md`, "utf8");
  const steps = [...page.matchAll(/```sh\n([^`]+)```\n\n```text\n([^`]+)\n```/g)];
  expect(steps).toHaveLength(2);
  for (const [, script, output] of steps) expect(project.sh(script.replaceAll("proofloop", BINARY))).toContain(output);
});

test("each dialect's entry starts the server, and a broken file stops every write", async () => {
  using project = new Project({ "opencode.jsonc": "{ // ours\n}", ".cursor/mcp.json": "{" });
  expect((await project.proofloop("tools", "new", "notes")).stderr).toContain("Nothing was written");
  expect((await project.proofloop("tools", "new", "../up", "--agent", "codex")).code).toBe(2);
  expect(project.sh("git status --porcelain")).toBe("");
  const agents = ["opencode", "codex", "vscode", "claude-desktop"];
  await project.proofloop("tools", "new", "notes", "--agent", agents.join());
  expect(project.read("opencode.jsonc")).toStartWith(
    '{ // ours\n  "$schema": "https://opencode.ai/config.json",\n  "mcp": {',
  );
  for (const agent of agents) {
    const { json } = await project.proofloop("tools", "probe", "notes", "--agent", agent, "--json");
    expect(json.tools).toEqual([{ name: "count_words", description: "Count the words in a text" }]);
  }
  expect((await project.proofloop("tools", "probe", "notes")).stderr).toContain("--agent codex --scope project");
});

test("call runs the file as it is now, and reports failures", async () => {
  using project = new Project({
    "mcp/n.ts": `export default { hi: { description: "", input: { type: "object", required: ["a"] },
      run({ a }) { console.log("noise"); if (!a) throw new Error("no luck"); return "hello"; } } };`,
    "mcp/odd.ts": 'export default { hi: { description: "" } };',
  });
  await project.proofloop("tools", "new", "n");
  const call = (...args) => project.proofloop("tools", "call", ...args);
  expect(await call("n", "hi", '{"a": 1}')).toMatchObject({ code: 0, stdout: "hello\n", stderr: "noise\n" });
  expect(await call("n", "hi", '{"a": 0}')).toMatchObject({ code: 1, stdout: "no luck\n" });
  expect(await call("n", "hi")).toMatchObject({ code: 1, stderr: "" });
  expect((await call("n", "ho")).stderr).toContain("It has: hi.");
  expect((await call("n", "hi", "[]")).stderr).toContain("not a JSON object");
  expect((await call("odd", "hi")).stderr).toContain("hi.run");
});

test("probe explains a failure without secrets, and leaves no process", async () => {
  using project = withServers(
    {
      dies: { command: "sh", args: ["dies.sh"], env: { PLAIN: "hush-value" } },
      hangs: { command: "sh", args: ["hangs.sh"] },
      gone: { command: "./absent" },
    },
    { "dies.sh": 'echo "rejected $PLAIN" >&2; exit 3', "hangs.sh": 'sleep 300 & echo $! > "$BOX/pid"; wait' },
  );
  const probe = (...args) => project.proofloop("tools", "probe", ...args);
  expect(await probe("dies")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("exited 3\nrejected [redacted]"),
  });
  expect((await probe("gone")).stderr).toContain("cannot be started");
  expect((await probe("hangs", "--timeout", "2s")).stderr).toContain("no answer in 2s");
  expect(isAlive(project.read(`${project.box}/pid`))).toBe(false);
});

test("probe speaks HTTP, with the entry's headers", async () => {
  const handler = createMcpHandler(() => {
    const mcp = new McpServer({ name: "web", version: "1" });
    mcp.registerTool("ping", { description: "Pong" }, () => ({ content: [] }));
    return mcp;
  });
  using server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    fetch(request) {
      const key = request.headers.get("x-key");
      return key === "right-one" ? handler.fetch(request) : new Response(`bad key ${key}`, { status: 400 });
    },
  });
  using project = withServers({ web: { url: server.url.href, headers: { "x-key": `\${WORD}` } } });
  const probe = (WORD) => project.start(["tools", "probe", "web"], { env: { WORD } }).done;
  expect((await probe("right-one")).stdout).toContain("ping");
  expect((await probe("wrong-one")).stderr).toContain("bad key [redacted]");
  expect((await probe(undefined)).stderr).toContain("needs a value for WORD");
});
