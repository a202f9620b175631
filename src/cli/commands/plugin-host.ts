import { servePlugin } from "../../host/serve.ts";
import { type Command, defineCommand } from "../command.ts";

export const command: Command = defineCommand({
  parameters: ["[agent]"],
  flags: {},
  examples: ["proofloop plugin-host", "proofloop plugin-host builtin"],
  run: async ({ args: [agent] }) => (agent ? (await import("../../agents/host.ts")).serveAgent(agent) : servePlugin()),
});
