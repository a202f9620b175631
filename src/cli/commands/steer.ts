import { recordByHand } from "../../loop/by-hand.ts";
import { GO_ON } from "../../views/next-steps.ts";
import { isRunning } from "../../workspace/run-lock.ts";
import { CONTRACT_FLAG, type Command, defineCommand, JSON_FLAG } from "../command.ts";
import { locateLoop } from "../locate.ts";
import { advise } from "../output.ts";
import { operatorText } from "../values.ts";

export const command: Command = defineCommand({
  parameters: ["<text...>"],
  flags: { contract: CONTRACT_FLAG, json: JSON_FLAG },
  examples: ['proofloop steer "Round once per order, not once per line"'],
  operatorOnly: true,
  async run({ flags, args }) {
    const paths = await locateLoop(flags.contract);
    const event = recordByHand(paths, { type: "steered", text: operatorText(args) });
    const next = isRunning(paths) ? "" : ` ${GO_ON}`;
    return advise(flags, event, `The next iteration gets this, and what was stalled or parked is open again.${next}`);
  },
});
