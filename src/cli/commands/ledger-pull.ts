import { loadContract } from "../../contract/load.ts";
import { counted } from "../../system/text.ts";
import { pullLedger } from "../../triggers/travel.ts";
import { CONTRACT_FLAG, type Command, defineCommand, JSON_FLAG } from "../command.ts";
import { advise } from "../output.ts";

export const command: Command = defineCommand({
  parameters: ["[remote]"],
  flags: {
    take: { type: Boolean, description: "Take the campaign from a clone that will never push it" },
    contract: CONTRACT_FLAG,
    json: JSON_FLAG,
  },
  examples: ["proofloop ledger pull", "proofloop ledger pull upstream"],
  operatorOnly: true,
  loop: "scripted",
  async run({ flags, args: [remote = "origin"] }) {
    const result = await pullLedger(loadContract(process.cwd(), flags.contract), { remote, take: flags.take });
    const next = "This clone holds the campaign until `proofloop ledger push`.";
    return advise(flags, result, `${result.ref} has ${counted(result.events, "event")}. ${next}`);
  },
});
