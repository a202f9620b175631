import { listed } from "../../host/listing.ts";
import { addPlugin } from "../../host/manage.ts";
import { counted } from "../../system/text.ts";
import { pluginText } from "../../views/plugins.ts";
import { type Command, defineCommand, JSON_FLAG } from "../command.ts";
import { report } from "../output.ts";

export const command: Command = defineCommand({
  parameters: ["<path>"],
  flags: { json: JSON_FLAG },
  examples: ["proofloop plugin add ./acme", "proofloop plugin add tools/acme.ts"],
  operatorOnly: true,
  async run({ flags, args: [path = ""] }) {
    const { plugin, replaced } = await addPlugin(path);
    const files = Object.keys(plugin.files);
    const lines = [
      pluginText(listed(plugin)),
      ...replaced.filter((old) => old.path !== plugin.path).map((old) => `It takes the place of ${old.path}.`),
      `It runs as you, in every project, while its content (${counted(files.length, "file")}) stays as it is.`,
    ];
    return report(flags.json, { ...listed(plugin), files }, lines.join("\n"));
  },
});
