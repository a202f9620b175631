import { recordByHand } from "../../loop/by-hand.ts";
import { Refusal } from "../../system/errors.ts";
import { CONTRACT_FLAG, type Command, defineCommand, JSON_FLAG } from "../command.ts";
import { locateLoop } from "../locate.ts";
import { report } from "../output.ts";

const LIMIT = 20_000;

export const command: Command = defineCommand({
  parameters: ["<note...>"],
  flags: {
    criterion: { type: String, placeholder: "<id>", description: "The criterion that the note is about" },
    contract: CONTRACT_FLAG,
    json: JSON_FLAG,
  },
  examples: ['proofloop ledger record "The staging database is down until Monday"'],
  async run({ flags, args }) {
    const text = args.join(" ").trim();
    if (!text || text.length > LIMIT)
      throw new Refusal(`A note has 1 to ${LIMIT} characters, and this one has ${text.length}.`);
    const event = recordByHand(await locateLoop(flags.contract), { type: "note", text, criterion: flags.criterion });
    return report(flags.json, event, `Recorded as event ${event.seq}. A note is never a proof or a verdict.`);
  },
});
