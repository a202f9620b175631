import { loadContract } from "../../contract/load.ts";
import { counted } from "../../system/text.ts";
import { pushLedger } from "../../triggers/travel.ts";
import { CONTRACT_FLAG, type Command, defineCommand, JSON_FLAG } from "../command.ts";
import { advise } from "../output.ts";

export const command: Command = defineCommand({
  parameters: ["[remote]"],
  flags: { contract: CONTRACT_FLAG, json: JSON_FLAG },
  examples: ["proofloop ledger push", "proofloop ledger push upstream"],
  operatorOnly: true,
  loop: "scripted",
  async run({ flags, args: [remote = "origin"] }) {
    const result = await pushLedger(loadContract(process.cwd(), flags.contract), { remote });
    const next = "Any clone may now take the campaign with `proofloop ledger pull`.";
    return advise(flags, result, `${result.ref} has ${counted(result.events, "event")}. ${next}`);
  },
});
