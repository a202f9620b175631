import { existsSync } from "node:fs";
import { relative } from "node:path";
import { ledgerFile } from "../../ledger/read.ts";
import { repairLedger } from "../../loop/by-hand.ts";
import { CONTRACT_FLAG, type Command, defineCommand, JSON_FLAG } from "../command.ts";
import { locateLoop } from "../locate.ts";
import { report } from "../output.ts";

export const command: Command = defineCommand({
  flags: { contract: CONTRACT_FLAG, json: JSON_FLAG },
  examples: ["proofloop ledger init"],
  async run({ flags }) {
    const paths = await locateLoop(flags.contract);
    const file = ledgerFile(paths);
    const created = !existsSync(file);
    const { events, restored } = repairLedger(paths);
    const shown = relative(process.cwd(), file);
    const found = created ? `Created ${shown}.` : `${shown} is already there.`;
    const text = restored ? `Restored ${shown} from its mirror.` : found;
    return report(flags.json, { file, created, restored, events }, text);
  },
});
