import { homedir } from "node:os";
import { join } from "node:path";
import { globSync } from "tinyglobby";
import { oneOf } from "../system/suggest.ts";
import { settingsFolders } from "../system/user-folders.ts";

export const AGENTS = ["claude-code", "claude-desktop", "codex", "cursor", "vscode", "gemini", "opencode"] as const;
export type Agent = (typeof AGENTS)[number];

/** A settings file, with the keys that lead to its servers and plugins. */
export interface Source {
  agent: Agent;
  scope: "project" | "user";
  file: string;
  servers: string[][];
  plugins?: string;
}

export const agentNamed = (name: string): Agent => oneOf(name, AGENTS, "agent");

/** Every file that is looked for. */
export function sourcesOf(project: string): Source[] {
  const { env } = process;
  const home = homedir();
  const { desktop, xdg } = settingsFolders();
  const claude = env.CLAUDE_CONFIG_DIR || join(home, ".claude");
  const gemini = join(env.GEMINI_CLI_HOME || home, ".gemini");
  const usual = [["mcpServers"]];
  const ours = (agent: Agent, file: string, servers: string[][], plugins?: string): Source => ({
    ...users(agent, join(project, file), servers, plugins),
    scope: "project",
  });
  const extensions = globSync("*/gemini-extension.json", { cwd: join(gemini, "extensions") }).sort();
  return [
    ours("claude-code", ".mcp.json", usual),
    ours("claude-code", ".claude/settings.json", [], "enabledPlugins"),
    ours("claude-code", ".claude/settings.local.json", [], "enabledPlugins"),
    users("claude-code", join(env.CLAUDE_CONFIG_DIR || home, ".claude.json"), [
      ...usual,
      ["projects", project, "mcpServers"],
    ]),
    users("claude-code", join(claude, "settings.json"), [], "enabledPlugins"),
    users("claude-desktop", join(desktop, "Claude", "claude_desktop_config.json"), usual),
    ours("codex", ".codex/config.toml", [["mcp_servers"]], "plugins"),
    users("codex", join(env.CODEX_HOME || join(home, ".codex"), "config.toml"), [["mcp_servers"]], "plugins"),
    ours("cursor", ".cursor/mcp.json", usual),
    users("cursor", join(home, ".cursor", "mcp.json"), usual),
    ours("vscode", ".vscode/mcp.json", [["servers"]]),
    ours("vscode", ".vscode/settings.json", [["mcp", "servers"]]),
    users("vscode", join(desktop, "Code", "User", "mcp.json"), [["servers"]]),
    users("vscode", join(desktop, "Code", "User", "settings.json"), [["mcp", "servers"]]),
    ours("gemini", ".gemini/settings.json", usual),
    users("gemini", join(gemini, "settings.json"), usual),
    ...extensions.map((file) => users("gemini", join(gemini, "extensions", file), usual, "name")),
    ...["opencode.json", "opencode.jsonc"].flatMap((file) => [
      ours("opencode", file, [["mcp"]], "plugin"),
      users("opencode", join(xdg, "opencode", file), [["mcp"]], "plugin"),
    ]),
  ];
}

function users(agent: Agent, file: string, servers: string[][], plugins?: string): Source {
  return { agent, scope: "user", file, servers, plugins };
}
