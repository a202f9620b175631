import { callTool } from "../../mcp/call.ts";
import { type Command, defineCommand, JSON_FLAG } from "../command.ts";
import { report } from "../output.ts";

export const command: Command = defineCommand({
  parameters: ["<server>", "<tool>", "[json]"],
  flags: { json: JSON_FLAG },
  examples: [`proofloop tools call notes count_words '{"text": "one two"}'`],
  async run({ flags, args: [server = "", tool = "", input = "{}"] }) {
    const result = await callTool(server, tool, input);
    report(flags.json, result, result.text);
    return result.ok ? 0 : 1;
  },
});
