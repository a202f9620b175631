import { discover } from "../../discover/discover.ts";
import { discoveryText } from "../../views/discovery.ts";
import { type Command, defineCommand, JSON_FLAG } from "../command.ts";
import { report } from "../output.ts";

export const command: Command = defineCommand({
  flags: { json: JSON_FLAG },
  examples: ["proofloop discover", "proofloop discover --json"],
  async run({ flags }) {
    const discovery = await discover(process.cwd());
    return report(flags.json, discovery, discoveryText(discovery));
  },
});
