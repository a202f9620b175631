import { projectRoot } from "../../contract/find.ts";
import { shownInventory } from "../../mcp/hide.ts";
import { inventoryOf } from "../../mcp/inventory.ts";
import { inventoryText } from "../../views/tools.ts";
import { type Command, defineCommand, JSON_FLAG } from "../command.ts";
import { report } from "../output.ts";

export const command: Command = defineCommand({
  flags: { json: JSON_FLAG },
  examples: ["proofloop tools", "proofloop tools probe notes", "proofloop tools new notes"],
  run({ flags }) {
    const inventory = shownInventory(inventoryOf(projectRoot(process.cwd())));
    return report(flags.json, inventory, inventoryText(inventory));
  },
});
