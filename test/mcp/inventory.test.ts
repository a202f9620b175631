import { expect, test } from "bun:test";
import { hideWords } from "../../src/mcp/hide.ts";
import { Project, writeFiles } from "../support/project.ts";

const servers = (name, key = "mcpServers") => JSON.stringify({ [key]: { [name]: { command: "serve" } } });

test.if(process.platform === "linux")("lists every agent's servers and plugins, and no secret", async () => {
  using project = new Project({
    ".mcp.json": JSON.stringify({
      mcpServers: {
        a: { command: "serve", args: ["--token", "hush1"], env: { PLAIN: "hush2" } },
        b: { url: "https://me:hush3@example.com/mcp?k=hush4", headers: { X: "hush5" } },
        bad: { command: "serve", args: "hush6" },
      },
    }),
    ".codex/config.toml": 'token = "hush7\n',
    ".vscode/mcp.json": `\uFEFF// ours\r\n${servers("c", "servers")}`,
    ".cursor/mcp.json": "[".repeat(200_000),
    "opencode.jsonc": '{ "plugin": ["p1"], "mcp": { "d": { "command": ["serve"], "enabled": false }, }, }',
  });
  writeFiles(project.env.HOME, {
    ".claude.json": `{"projects": {"${project.dir}": ${servers("e")}, "/other": ${servers("no")}}}`,
    ".claude/settings.json": '{"enabledPlugins": {"p2@shop": false}}',
    ".config/Claude/claude_desktop_config.json": servers("f"),
    ".codex/config.toml": '[mcp_servers.g]\ncommand = "serve"\n[plugins.p3]\nenabled = true\n',
    ".cursor/mcp.json": servers("h"),
    ".gemini/settings.json": servers("i"),
    ".gemini/extensions/p4/gemini-extension.json": '{"name": "p4"}',
  });
  const [text, { json, stdout }] = [await project.proofloop("tools"), await project.proofloop("tools", "--json")];
  const brief = ({ name, agent, enabled }) => `${name}:${agent}${enabled ? "" : ":off"}`;
  expect(json.servers.map(brief).join(" ")).toBe(
    "a:claude-code b:claude-code e:claude-code f:claude-desktop g:codex h:cursor c:vscode i:gemini d:opencode:off",
  );
  expect(json.plugins.map(brief).join(" ")).toBe("p2@shop:claude-code:off p3:codex p4:gemini p1:opencode");
  expect(json.problems.map(({ problem }) => problem)).toEqual([
    'server "bad" has an invalid args',
    "line 1: invalid TOML",
    "nested too deeply",
  ]);
  expect(text.stdout).toContain("https://example.com/mcp\n");
  expect(text.stdout).toContain("Could not read");
  expect(text.stdout + stdout).not.toContain("hush");
});

test.each([
  "--api-key hush",
  "--password=hush",
  "-e A=hush",
  "-phush",
  "Authorization:hush",
  '{"a":"hush"}',
  "me:hush@db",
  "postgres://me:hush@db/x",
  "postgres://me:hush#1@db/x",
  "postgres://me:a/hush@db",
  "jdbc:x://db;password=hush",
  "https://example.com/s/hush0123456789abcdef/mcp",
  "ghp_hush",
  "hush0123456789abcdef",
])("hides the secret in %s", (line) => {
  expect(hideWords(line.split(" ")).join(" ")).not.toContain("hush");
});

test("shows ordinary arguments", () => {
  const words = ["npx", "-y", "@acme/server-files@1.2.3", "--port", "8080", "/srv/data", "https://example.com/mcp"];
  expect(hideWords(words)).toEqual(words);
});

test("says so where there is no server", async () => {
  using project = new Project({});
  expect((await project.proofloop("tools")).stdout).toStartWith("No MCP server was found.\n");
});
