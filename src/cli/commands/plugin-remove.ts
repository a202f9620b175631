import { removePlugin } from "../../host/manage.ts";
import { type Command, defineCommand, JSON_FLAG } from "../command.ts";
import { report } from "../output.ts";

export const command: Command = defineCommand({
  parameters: ["<name>"],
  flags: { json: JSON_FLAG },
  examples: ["proofloop plugin remove acme"],
  operatorOnly: true,
  run({ flags, args: [named = ""] }) {
    const { name, path } = removePlugin(named);
    return report(flags.json, { name, path }, `The plugin ${name} is no longer trusted. ${path} was left as it is.`);
  },
});
