import { projectRoot } from "../../contract/find.ts";
import { chooseServer } from "../../mcp/choose.ts";
import { inventoryOf } from "../../mcp/inventory.ts";
import { probe } from "../../mcp/probe.ts";
import { AGENTS, agentNamed } from "../../mcp/sources.ts";
import { Refusal } from "../../system/errors.ts";
import { counted, oneLine } from "../../system/text.ts";
import { type Command, defineCommand, JSON_FLAG } from "../command.ts";
import { report } from "../output.ts";
import { durationFlag } from "../values.ts";

const ONE_DAY = 86_400_000;

export const command: Command = defineCommand({
  parameters: ["<name>"],
  flags: {
    agent: { type: String, placeholder: "<agent>", values: () => AGENTS, description: "Take this agent's entry" },
    scope: {
      type: String,
      placeholder: "<project|user>",
      description: "Take the entry of the project, or of the user",
    },
    timeout: { type: String, placeholder: "<time>", description: "How long to wait (default: 30s)" },
    json: JSON_FLAG,
  },
  examples: ["proofloop tools probe notes", "proofloop tools probe notes --agent codex --scope user"],
  async run({ flags, args: [name = ""] }) {
    const { scope } = flags;
    if (scope && scope !== "project" && scope !== "user")
      throw new Refusal(`--scope is project or user, not "${scope}".`);
    const agent = flags.agent && agentNamed(flags.agent);
    const timeout = Math.min(durationFlag("--timeout", flags.timeout) ?? 30_000, ONE_DAY);
    const project = projectRoot(process.cwd());
    const servers = inventoryOf(project).servers.filter(
      (server) => (!agent || server.agent === agent) && (!scope || server.scope === scope),
    );
    const tools = await probe(chooseServer(servers, name, project, process.env), project, timeout);
    const lines = tools.map((tool) => `  ${oneLine(tool.name).padEnd(20)} ${oneLine(tool.description, 100)}`);
    return report(flags.json, { name, tools }, [`${name} has ${counted(tools.length, "tool")}.`, ...lines].join("\n"));
  },
});
