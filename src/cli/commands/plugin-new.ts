import { join } from "node:path";
import { scaffold } from "../../host/scaffold.ts";
import { shellWord } from "../../system/text.ts";
import { type Command, defineCommand, JSON_FLAG } from "../command.ts";
import { report } from "../output.ts";

export const command: Command = defineCommand({
  parameters: ["<folder>"],
  flags: { json: JSON_FLAG },
  examples: ["proofloop plugin new acme"],
  run({ flags, args: [folder = ""] }) {
    const files = scaffold(folder);
    const lines = [
      `Wrote ${join(folder, "plugin.ts")}, with a fixture and the SDK's types. Edit it, then:`,
      `  proofloop plugin test ${shellWord(folder)}`,
      `  proofloop plugin add ${shellWord(folder)}`,
    ];
    return report(flags.json, { folder, files }, lines.join("\n"));
  },
});
