import { verifyLedger } from "../../ledger/verify.ts";
import { counted } from "../../system/text.ts";
import { CONTRACT_FLAG, type Command, defineCommand, JSON_FLAG } from "../command.ts";
import { locateLoop } from "../locate.ts";
import { advise } from "../output.ts";

export const command: Command = defineCommand({
  flags: { contract: CONTRACT_FLAG, json: JSON_FLAG },
  examples: ["proofloop ledger verify"],
  async run({ flags }) {
    const integrity = verifyLedger(await locateLoop(flags.contract));
    const text = integrity.intact
      ? `The ledger is intact: ${counted(integrity.events, "event")}.`
      : `${integrity.problem}\n\`proofloop ledger init\` restores it from its mirror, where there is one.`;
    advise(flags, integrity, text);
    return integrity.intact ? 0 : 1;
  },
});
