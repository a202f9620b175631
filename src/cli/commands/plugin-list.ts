import { projectRoot } from "../../contract/find.ts";
import { listPlugins } from "../../host/listing.ts";
import { pluginsText } from "../../views/plugins.ts";
import { type Command, defineCommand, JSON_FLAG } from "../command.ts";
import { report } from "../output.ts";

export const command: Command = defineCommand({
  flags: { json: JSON_FLAG },
  examples: ["proofloop plugin list", "proofloop plugin list --json"],
  async run({ flags }) {
    const plugins = await listPlugins(projectRoot(process.cwd()));
    return report(flags.json, { plugins }, pluginsText(plugins));
  },
});
