import { installedAgents } from "../../host/installed-agents.ts";
import { agentsText } from "../../views/agents.ts";
import { type Command, defineCommand, JSON_FLAG } from "../command.ts";
import { report } from "../output.ts";

export const command: Command = defineCommand({
  flags: { json: JSON_FLAG },
  examples: ["proofloop agents", "proofloop agents --json"],
  async run({ flags }) {
    const agents = await installedAgents();
    return report(flags.json, { agents }, agentsText(agents));
  },
});
