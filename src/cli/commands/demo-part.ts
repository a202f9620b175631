import { PARTS } from "../../demo/parts.ts";
import { Refusal } from "../../system/errors.ts";
import { type Command, defineCommand } from "../command.ts";

export const command: Command = defineCommand({
  parameters: ["<part>", "[file]"],
  flags: {},
  examples: ["proofloop demo-part test"],
  run({ args: [name = "", file] }) {
    const part = PARTS.get(name);
    if (!part) throw new Refusal(`The demo has no part "${name}".`, "See `proofloop demo --help`.");
    return part(file);
  },
});
