import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { loadServer } from "../../mcp/handlers.ts";
import { type Command, defineCommand } from "../command.ts";

export const command: Command = defineCommand({
  parameters: ["<server>"],
  flags: {},
  examples: ["proofloop tools serve notes", "proofloop tools serve mcp/notes.ts"],
  async run({ args: [server = ""] }) {
    serveStdio(await loadServer(server));
    await new Promise((done) => process.stdin.once("end", done).once("close", done));
    return 0;
  },
});
