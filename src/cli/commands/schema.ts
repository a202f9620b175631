import { contractJsonSchema } from "../../contract/json-schema.ts";
import { type Command, defineCommand } from "../command.ts";
import { report } from "../output.ts";

export const command: Command = defineCommand({
  flags: { json: { type: Boolean, description: "Print it on one line" } },
  examples: ["proofloop schema"],
  run({ flags }) {
    const schema = contractJsonSchema();
    return report(flags.json, schema, JSON.stringify(schema, null, 2));
  },
});
